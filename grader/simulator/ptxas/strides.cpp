#include "simulator/ptxas/strides.hpp"

#include <algorithm>
#include <map>

namespace warplab::sim {
namespace {

// How a value changes from one trip of the loop to the next.
enum class Change : uint8_t { kNone, kByConstant, kOtherwise };

bool adds_constant(const Instruction& instruction) {
  return instruction.op == Op::kCompute && !is_register(instruction.in.back()) &&
         (instruction.opcode == Opcode::kAdd || instruction.opcode == Opcode::kSubtract);
}

// For each register that the loop writes, how the value with which a trip starts changes.
std::map<Operand, Change> changes_at_head(const Function& function,
                                          std::span<const uint32_t> body) {
  std::map<Operand, std::optional<Operand>> origins;  // a register holds that one plus a constant
  for (const uint32_t pc : body) {
    const Instruction& instruction = function.code[pc];
    std::optional<Operand> origin;
    if (instruction.op == Op::kMove || (instruction.in.size() == 2 && adds_constant(instruction))) {
      const auto known = origins.find(instruction.in[0]);
      origin = known == origins.end() ? instruction.in[0] : known->second;
    }
    for (const Operand out : instruction.out) origins[out] = origin;
  }
  std::map<Operand, Change> changes;
  for (const auto& [reg, origin] : origins)
    changes[reg] = origin == reg ? Change::kByConstant : Change::kOtherwise;
  return changes;
}

bool keeps_constant_steps(const Instruction& instruction) {
  if (instruction.op != Op::kCompute) return instruction.op == Op::kMove;
  switch (instruction.opcode) {
    case Opcode::kAdd:
    case Opcode::kSubtract:
    case Opcode::kExtend:
      return true;
    case Opcode::kShiftLeft:
    case Opcode::kMultiply:
    case Opcode::kMultiplyAdd:
    case Opcode::kMultiplyWide:
    case Opcode::kMultiplyWideAdd:
      return !is_register(instruction.in[1]);
    default:
      return false;
  }
}

}  // namespace

bool has_constant_stride(const Function& function, std::span<const uint32_t> body) {
  std::map<Operand, Change> changes = changes_at_head(function, body);
  for (const uint32_t pc : body) {
    const Instruction& instruction = function.code[pc];
    if (instruction.accesses_memory() && changes[instruction.in[0]] == Change::kByConstant)
      return true;
    Change change = Change::kNone;
    for (const Operand in : instruction.in) change = std::max(change, changes[in]);
    if (!instruction.is_pure() || (change != Change::kNone && !keeps_constant_steps(instruction)))
      change = Change::kOtherwise;
    for (const Operand out : instruction.out) changes[out] = change;
  }
  return false;
}

}  // namespace warplab::sim
