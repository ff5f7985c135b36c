// Writes CUDA programs that compute random things, with no undefined behaviour, on the device and
// on the host. Each prints a checksum, and then "OK" if the two agree.
#pragma once

#include <cstdint>
#include <string>

namespace warplab {

// `frame` is the text of arithmetic.cu.in.
std::string arithmetic_program(std::string frame, uint64_t seed, int functions);

}  // namespace warplab
