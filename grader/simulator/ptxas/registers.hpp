// The registers that ptxas is likely to give each thread of a kernel.
#pragma once

#include "simulator/ir/function.hpp"

namespace warplab::sim {

// It never exceeds what the kernel's __launch_bounds__ allow on a multiprocessor with `available`.
uint32_t estimate_registers(const Kernel& kernel, uint32_t available);

}  // namespace warplab::sim
