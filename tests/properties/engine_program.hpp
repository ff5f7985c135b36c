// Generates random kernels, as PTX, that have no race and read nothing uninitialised.
#pragma once

#include <string>

#include "simulator/exec/launch.hpp"

namespace warplab::engines {

constexpr uint32_t kInputBytes = 2 << 20;
constexpr uint32_t kOutputBytesPerThread = 256;
constexpr uint32_t kSumBytes = 128;

// The kernel is called "k". Its parameters point to the input, the output and the sums, all of
// which must be initialised.
struct Program {
  std::string ptx;
  int warp_size = 32;
  uint32_t blocks = 0;
  sim::Dim3 block;
  bool depends_on_order = false;  // its results depend on the order of its atomics
};

Program random_program(uint64_t seed);

}  // namespace warplab::engines
