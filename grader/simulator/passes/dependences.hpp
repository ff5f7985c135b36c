// Follows values backwards, to learn what a loop waits for and what becomes of each value read.
#pragma once

#include "simulator/passes/registers.hpp"

namespace warplab::sim {

// Fills in Instruction::uses and Function::loops, and starts each loop with a kLoopHead.
void analyse_dependences(ControlFlowGraph& graph, const FlowAnalysis& flow,
                         const Liveness& liveness);

}  // namespace warplab::sim
