// Uses backward slices to find what each loop's exit depends on, and how the result of each load,
// atomic and call is used.
#pragma once

#include "simulator/passes/registers.hpp"

namespace warplab::sim {

// Fills in Instruction::uses and Function::loops, and starts each loop with a kLoopHead.
void analyse_dependences(ControlFlowGraph& graph, const FlowAnalysis& flow,
                         const Liveness& liveness);

}  // namespace warplab::sim
