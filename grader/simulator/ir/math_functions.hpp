// The math functions that NVIDIA's libdevice would supply, computed by the host's library. Results
// can differ from a GPU's in the last bits.
#pragma once

#include <span>
#include <string_view>

namespace warplab::sim {

struct MathFunction {
  std::string_view name;
  size_t arguments;
  double (*compute)(double, double);
};

std::span<const MathFunction> math_functions();

}  // namespace warplab::sim
