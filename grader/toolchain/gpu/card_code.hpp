// Prepares the PTX that the simulator has run, so that a real card can run it too.
#pragma once

#include <string>

namespace warplab {

// Replaces the two instructions that only the simulator has.
std::string ptx_for_card(const std::string& ptx);

// Returns a line for each kernel: its name, and then the offset and the size of each parameter.
std::string list_kernels(const std::string& ptx);

}  // namespace warplab
