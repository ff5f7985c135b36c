// The kernels and device variables that the compiler's start-up code has registered.
#pragma once

#include <optional>
#include <vector>

#include "runtime/connection.hpp"

namespace warplab::runtime {

// Where one parameter lies in the packed parameters of a kernel.
struct Parameter {
  uint32_t offset;
  uint32_t bytes;
};

struct KernelHandle {
  uint64_t number;
  std::vector<Parameter> parameters;
};

struct Variable {
  uint64_t address = 0;
  uint64_t bytes = 0;
};

// Both take the address of the host's stub or shadow variable, and ask the simulator on first use.
// They return nothing for an unknown address.
const KernelHandle* find_kernel(const void* host_function);
std::optional<Variable> find_variable(const void* host_variable);

}  // namespace warplab::runtime
