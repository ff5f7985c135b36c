// Rewrites the two spellings in everyday code that nvcc accepts and clang does not. Every line
// keeps its number.
#pragma once

#include <string>

namespace warplab {

// `kernel << <1, 32 >> > ()`, as Visual Studio formats a launch, and `__shared__ alignas(16)`.
std::string respell_for_clang(std::string source);

}  // namespace warplab
