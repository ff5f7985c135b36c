#include "simulator/passes/registers.hpp"

#include <algorithm>
#include <unordered_set>

namespace warplab::sim {
namespace {

constexpr size_t kMaxLiveEntries = 4'000'000;

// Gives the block's temporaries rows from `first_row` on, and returns the total number of rows that
// the block needs. `global_rows` has the rows of the registers that are live across blocks, and -1
// for the others.
Operand assign_rows(BasicBlock& block, const std::vector<Operand>& global_rows, Operand first_row) {
  std::unordered_map<Operand, const Instruction*> last_use;
  for (const Instruction& instruction : block.code) {
    for (const Operand operand : instruction.in) last_use[operand] = &instruction;
    for (const Operand operand : instruction.out) last_use[operand] = &instruction;
  }

  std::unordered_map<Operand, Operand> rows;
  std::vector<Operand> free_rows;
  Operand end = first_row;
  for (Instruction& instruction : block.code) {
    std::set<Operand> finished;
    const auto rename = [&](Operand& operand) {
      if (!is_register(operand)) return;
      if (global_rows[operand] >= 0) {
        operand = global_rows[operand];
        return;
      }
      if (!rows.contains(operand)) {
        if (free_rows.empty()) free_rows.push_back(end++);
        rows[operand] = free_rows.back();
        free_rows.pop_back();
      }
      if (last_use[operand] == &instruction) finished.insert(rows[operand]);
      operand = rows[operand];
    };
    std::for_each(instruction.in.begin(), instruction.in.end(), rename);
    std::for_each(instruction.out.begin(), instruction.out.end(), rename);
    free_rows.insert(free_rows.end(), finished.begin(), finished.end());
  }
  return end;
}

}  // namespace

RegisterUsage count_usage(ControlFlowGraph& graph) {
  RegisterUsage usage;
  usage.writes.resize(graph.function.register_count);
  usage.reads.resize(graph.function.register_count);
  for (const Operand parameter : graph.function.parameters) ++usage.writes[parameter];
  graph.for_each_instruction([&](const Instruction& instruction) {
    for (const Operand result : instruction.out) ++usage.writes[result];
    for (const Operand operand : instruction.in) {
      if (is_register(operand)) ++usage.reads[operand];
    }
  });
  return usage;
}

Liveness find_liveness(const ControlFlowGraph& graph, const FlowAnalysis& flow) {
  std::vector<std::unordered_set<Operand>> written(graph.blocks.size());
  std::vector<std::pair<uint32_t, Operand>> pending;
  for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
    for (const Instruction& instruction : graph.blocks[block].code) {
      for (const Operand operand : instruction.in) {
        if (is_register(operand) && !written[block].contains(operand)) {
          pending.emplace_back(block, operand);
        }
      }
      written[block].insert(instruction.out.begin(), instruction.out.end());
    }
  }

  Liveness liveness(graph.blocks.size());
  for (size_t entries = 0; !pending.empty();) {
    const auto [block, reg] = pending.back();
    pending.pop_back();
    if (!liveness[block].insert(reg).second) continue;
    if (++entries > kMaxLiveEntries) throw ptx::Error("a function has too many variables");
    for (const uint32_t predecessor : flow.predecessors[block]) {
      if (!written[predecessor].contains(reg)) pending.emplace_back(predecessor, reg);
    }
  }
  return liveness;
}

void undefine_at_entry(ControlFlowGraph& graph, const Liveness& liveness) {
  std::set<Operand> unset = liveness[0];
  for (const Operand parameter : graph.function.parameters) unset.erase(parameter);
  if (unset.empty()) return;
  std::vector<Instruction>& code = graph.blocks[0].code;
  code.insert(code.begin(), undefine({unset.begin(), unset.end()}));
}

void compact_registers(ControlFlowGraph& graph, const Liveness& liveness) {
  Function& function = graph.function;
  std::vector<Operand> global_rows(function.register_count, -1);
  Operand global_count = 0;
  const auto keep = [&](Operand reg) {
    if (global_rows[reg] < 0) global_rows[reg] = global_count++;
    return global_rows[reg];
  };
  for (Operand& parameter : function.parameters) parameter = keep(parameter);
  for (const std::set<Operand>& live : liveness) std::for_each(live.begin(), live.end(), keep);
  for (Loop& loop : function.loops) {
    for (Operand& reg : loop.state) reg = global_rows[reg];
  }

  Operand rows = global_count;
  for (BasicBlock& block : graph.blocks) {
    rows = std::max(rows, assign_rows(block, global_rows, global_count));
  }
  function.first_temporary = static_cast<uint32_t>(global_count);
  function.register_count = static_cast<uint32_t>(rows);
}

}  // namespace warplab::sim
