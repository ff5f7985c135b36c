// What ptxas can tell of an address without running the code.
#pragma once

#include "simulator/ir/function.hpp"

namespace warplab::sim {

// One for each instruction. The address of an access is known modulo this many bytes, up to 16.
std::vector<uint32_t> known_alignments(const Function& function);

}  // namespace warplab::sim
