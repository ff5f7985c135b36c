// Finds the branches by which a thread can miss a barrier or a warp operation.
#pragma once

#include "simulator/passes/flow.hpp"

namespace warplab::sim {

// Fills in Function::skipped_waits. `starts` gives the position of each block in the final code.
void find_skipped_waits(ControlFlowGraph& graph, const FlowAnalysis& flow,
                        const std::vector<uint32_t>& starts);

}  // namespace warplab::sim
