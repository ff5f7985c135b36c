// Liveness analysis and register allocation. The executor stores each register as a row, with one
// value for each lane.
#pragma once

#include "simulator/passes/flow.hpp"

namespace warplab::sim {

// How often each register is written and read.
struct RegisterUsage {
  std::vector<uint32_t> writes;
  std::vector<uint32_t> reads;
};

RegisterUsage count_usage(ControlFlowGraph& graph);

// The live-in set of each block: the registers whose values on entry may still be read.
using Liveness = std::vector<std::set<Operand>>;

Liveness find_liveness(const ControlFlowGraph& graph, const FlowAnalysis& flow);

// Makes the registers that may be read before they are written start out unset.
void undefine_at_entry(ControlFlowGraph& graph, const Liveness& liveness);

// Renumbers the registers so that the temporaries of all blocks share a few rows. That keeps a
// warp's registers in the host's cache.
void compact_registers(ControlFlowGraph& graph, const Liveness& liveness);

}  // namespace warplab::sim
