// Which registers hold a value where, and which can share a row.
#pragma once

#include "simulator/passes/flow.hpp"

namespace warplab::sim {

// How often each register is written and read.
struct RegisterUsage {
  std::vector<uint32_t> writes;
  std::vector<uint32_t> reads;
};

RegisterUsage count_usage(ControlFlowGraph& graph);

// For each block, the registers that it may read, or pass on, before writing them.
using Liveness = std::vector<std::set<Operand>>;

Liveness find_liveness(const ControlFlowGraph& graph, const FlowAnalysis& flow);

// Makes the registers that may be read before they are written start out unset.
void undefine_at_entry(ControlFlowGraph& graph, const Liveness& liveness);

// Lets the temporaries of all blocks share a few rows, so that a warp's registers stay in cache.
void compact_registers(ControlFlowGraph& graph, const Liveness& liveness);

}  // namespace warplab::sim
