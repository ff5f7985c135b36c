// Splits C++ or CUDA source into tokens, without preprocessing it.
#pragma once

#include <string_view>
#include <vector>

namespace warplab {

// Returns views into `source`: its words, numbers, literals and operators, but not its comments or
// spaces. Of the operators, the common ones such as `<=` and `<<<` are one token, and the others
// are one token for each character. The source need not be valid.
std::vector<std::string_view> cpp_tokens(std::string_view source);

}  // namespace warplab
