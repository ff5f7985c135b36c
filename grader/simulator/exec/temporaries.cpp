#include "simulator/exec/temporaries.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace warplab::sim {

Temporaries::Temporaries(const Function& function, bool is_kernel)
    : shared_(function.register_count, !is_kernel),
      needed_(function.code.size()),
      feeds_only_next_(function.code.size()) {
  std::fill_n(shared_.begin(), function.first_temporary, true);
  const auto is_temporary = [&](Operand operand) {
    return operand >= static_cast<Operand>(function.first_temporary);
  };

  std::set<Operand> live;      // live before the instruction last visited
  std::set<Operand> ending;    // that instruction is the last to read these
  std::set<Operand> unmarked;  // those of `live` that are not yet known to be shared
  for (size_t pc = function.code.size(); pc-- > 0;) {
    const Instruction& instruction = function.code[pc];
    feeds_only_next_[pc] = instruction.out.size() == 1 && ending.contains(instruction.out[0]);
    // Other lanes may run while these wait. A branch has read its predicate by then.
    const bool waits = instruction.is_control_flow() && instruction.op != Op::kBranch;
    if (waits) {
      for (const Operand reg : std::exchange(unmarked, {})) shared_[reg] = true;
    }
    for (const Operand result : instruction.out) {
      live.erase(result);
      unmarked.erase(result);
    }
    needed_[pc] = !live.empty() || !instruction.is_control_flow();
    ending.clear();
    for (const Operand operand : instruction.in) {
      if (!is_temporary(operand)) continue;
      if (live.insert(operand).second) ending.insert(operand);
      unmarked.insert(operand);
      if (waits) shared_[operand] = true;
    }
  }
}

std::optional<ScaledIndex> find_scaled_index(const Function& function,
                                             const Temporaries& temporaries, uint32_t pc) {
  const auto computes = [&](uint32_t at, Opcode opcode, uint8_t bytes) {
    const Instruction& instruction = function.code[at];
    return instruction.op == Op::kCompute && instruction.opcode == opcode &&
           instruction.type.bytes == bytes;
  };
  const bool extends = computes(pc, Opcode::kExtend, 4) && temporaries.feeds_only_next(pc);
  const uint32_t shift_pc = pc + (extends ? 1 : 0);
  if (!computes(shift_pc, Opcode::kShiftLeft, 8) || !temporaries.feeds_only_next(shift_pc) ||
      !computes(shift_pc + 1, Opcode::kAdd, 8)) {
    return std::nullopt;
  }
  const Instruction& first = function.code[pc];
  const Instruction& shift = function.code[shift_pc];
  Instruction sum = function.code[shift_pc + 1];
  const Operand base = sum.in[sum.in[0] == shift.out[0] ? 1 : 0];
  if (base == shift.out[0] || is_register(shift.in[1]) ||
      function.constants[~shift.in[1]] - 1 >= 31)
    return std::nullopt;
  sum.opcode = Opcode::kAddScaled;
  sum.type = extends ? first.type : kU64;
  sum.in = {base, first.in[0], shift.in[1]};
  return ScaledIndex{std::move(sum), shift_pc + 2 - pc};
}

}  // namespace warplab::sim
