// The grader's two hash functions. Class results store values of both, so neither may change.
#pragma once

#include <string>
#include <string_view>

namespace warplab {

// In hexadecimal, as sha256sum prints it. It identifies the files that students submit.
std::string sha256(std::string_view bytes);

// A quick 64-bit hash, as 16 hexadecimal digits. It notices changes, but does not resist an
// attacker. Class folders of formats 1 and 2 hold these values for their output files.
std::string fingerprint(std::string_view bytes);

}  // namespace warplab
