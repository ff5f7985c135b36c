#include "simulator/ptxas/alignment.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr uint64_t kWidestVector = 16;

uint64_t lowest_bit(uint64_t bits) { return bits & -bits; }

// A value as a constant, plus `factor` times the result of the instruction `source`, plus some
// multiple of `stride`. Compilers write 64 * t as 4 * t + 60 * t, so one term is kept exactly.
struct AffineForm {
  uint32_t source = kNowhere;
  uint64_t factor = 0;
  uint64_t stride = 0;

  // The lowest bit that can vary, or 0 for a constant.
  uint64_t step() const { return lowest_bit(factor | stride); }
};

AffineForm scaled(const AffineForm& a, uint64_t by) {
  return {a.source, a.factor * by, lowest_bit(a.stride * by)};
}

AffineForm sum(AffineForm a, AffineForm b) {
  if (a.factor == 0) std::swap(a, b);
  if (a.source == b.source) return {a.source, a.factor + b.factor, lowest_bit(a.stride | b.stride)};
  return {a.source, a.factor, lowest_bit(a.stride | b.step())};
}

AffineForm result_of(const Function& function, uint32_t pc, const std::vector<AffineForm>& forms) {
  const Instruction& instruction = function.code[pc];
  const std::vector<Operand>& in = instruction.in;
  const auto form = [&](size_t i) { return is_register(in[i]) ? forms[in[i]] : AffineForm{}; };
  const auto immediate = [&](size_t i) { return function.constants[~in[i]]; };
  const AffineForm unknown{pc, 1};
  if (!instruction.is_pure() || in.empty()) return unknown;

  const bool is_by_constant = in.size() > 1 && !is_register(in[1]);
  switch (instruction.opcode) {
    case Opcode::kMove:
    case Opcode::kExtend:
      return form(0);
    case Opcode::kAdd:
      return sum(form(0), form(1));
    case Opcode::kSubtract:
      return sum(form(0), scaled(form(1), UINT64_MAX));
    case Opcode::kOr:
    case Opcode::kXor:
      return {pc, lowest_bit(form(0).step() | form(1).step())};
    case Opcode::kAnd:
      if (!is_by_constant) return unknown;
      return {pc, lowest_bit(immediate(1) & -form(0).step())};
    case Opcode::kShiftLeft:
      return is_by_constant ? scaled(form(0), uint64_t{1} << immediate(1) % 64) : unknown;
    case Opcode::kMultiply:
    case Opcode::kMultiplyWide:
      return is_by_constant ? scaled(form(0), immediate(1)) : unknown;
    case Opcode::kMultiplyAdd:
    case Opcode::kMultiplyWideAdd:
      return is_by_constant ? sum(scaled(form(0), immediate(1)), form(2)) : unknown;
    default:
      return unknown;
  }
}

}  // namespace

// Each instruction is visited once, after those that dominate it. So a loop's counter is taken to
// be as well known as its first value, which it is once the loop has been unrolled.
std::vector<uint32_t> known_alignments(const Function& function) {
  std::vector<uint32_t> alignments(function.code.size());
  std::vector<AffineForm> forms(function.register_count, {.stride = 1});
  for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
    const uint32_t pc = pending.back();
    pending.pop_back();
    if (pc >= alignments.size() || alignments[pc] != 0) continue;
    const Instruction& instruction = function.code[pc];
    const bool varies = instruction.accesses_memory() && is_register(instruction.in[0]);
    const uint64_t step = varies ? forms[instruction.in[0]].step() : 0;
    alignments[pc] = static_cast<uint32_t>(lowest_bit(step | kWidestVector));

    const AffineForm result = result_of(function, pc, forms);
    for (const Operand out : instruction.out)
      forms[out] = instruction.out.size() == 1 ? result : AffineForm{.stride = 1};

    const Op op = instruction.op;
    if (op == Op::kJump || op == Op::kBranch)
      pending.insert(pending.end(), {instruction.target, instruction.otherwise});
    else if (op != Op::kReturn && op != Op::kExit && op != Op::kStop)
      pending.push_back(pc + 1);
  }
  return alignments;
}

}  // namespace warplab::sim
