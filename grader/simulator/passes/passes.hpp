// The passes that turn a freshly decoded control-flow graph into a function that can be executed.
#pragma once

#include "simulator/passes/graph.hpp"

namespace warplab::sim {

// Runs all the passes, and lays the blocks out as the function's code. Throws ptx::Error.
Function run_passes(ControlFlowGraph graph, bool optimised);

// These passes need no flow analysis, and run first, in this order. Each is explained at the top of
// its own file.
void simplify_graph(ControlFlowGraph& graph);
void promote_stack_slots(ControlFlowGraph& graph);
void remove_copies(ControlFlowGraph& graph);
void find_wide_results(ControlFlowGraph& graph);

}  // namespace warplab::sim
