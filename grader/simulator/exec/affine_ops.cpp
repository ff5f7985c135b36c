#include "simulator/exec/affine_ops.hpp"

#include "simulator/exec/gang.hpp"
#include "simulator/exec/special_registers.hpp"
#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

// Computes one instruction's result as an affine form. Each rule returns an unknown form if an
// input is unknown or the result is not affine.
class Algebra {
 public:
  Algebra(const MicroOp* op, Gang& gang) : op_(op), instruction_(*op->instruction), gang_(gang) {}

  template <Opcode kOpcode>
  Affine result() const {
    const bool wide = instruction_.type.bytes == 8;
    switch (kOpcode) {
      case Opcode::kMove:
        return input(0, instruction_.wide_result);
      case Opcode::kExtend:
        return widened(0);
      case Opcode::kAdd:
        return sum(input(0, wide), 1, input(1, wide));
      case Opcode::kSubtract:
        return sum(input(1, wide), -1, input(0, wide));
      case Opcode::kMultiply:
        return product(input(0, wide), input(1, wide), wide);
      case Opcode::kMultiplyAdd:
        return sum(product(input(0, wide), input(1, wide), wide), 1, input(2, wide));
      case Opcode::kMultiplyWide:
        return product(widened(0), widened(1), true);
      case Opcode::kShiftLeft:
        return shifted(input(0, wide), input(1, false), {0, &kUniform});
      case Opcode::kAddScaled:
        return shifted(widened(1), input(2, false), input(0, true));
      default:
        return comparison();
    }
  }

  // Evaluates any lanewise opcode once for the whole gang, if all its inputs are uniform.
  Affine uniform_result() const {
    const Definition& definition = definition_of(instruction_.opcode, instruction_.type);
    Inputs inputs = {};
    for (size_t i = 0; i < instruction_.in.size(); ++i) {
      const Affine value =
          gang_.forms().find(gang_, instruction_.in[i], definition.input_bytes[i] == 8, false);
      if (!value.is_uniform()) return {};
      inputs[i] = value.base;
    }
    return {definition.evaluate(inputs), &kUniform};
  }

 private:
  Affine input(size_t i, bool wide) const {
    return gang_.forms().find(gang_, static_cast<Operand>(op_->in[i]), wide, instruction_.in_loop);
  }

  // Extends an input of the instruction's type to 64 bits. The result is unknown if the value wraps
  // round in some lane.
  Affine widened(size_t i) const {
    if (instruction_.type.bytes == 8) return input(i, true);
    const Affine value = input(i, false);
    if (!value) return {};
    const bool is_signed = instruction_.type.kind == Type::kSigned;
    const int64_t least = is_signed ? INT32_MIN : 0;
    const int64_t base =
        is_signed ? int64_t{static_cast<int32_t>(value.base)} : static_cast<uint32_t>(value.base);
    if (base + value.pattern->lowest < least || base + value.pattern->highest > least + UINT32_MAX)
      return {};
    return {static_cast<uint64_t>(base), value.pattern};
  }

  // a * factor + b
  Affine sum(Affine a, int64_t factor, Affine b) const {
    if (!a || !b) return {};
    const uint64_t base = a.base * factor + b.base;
    if (a.is_uniform()) return {base, b.pattern};
    if (factor == 1 && b.is_uniform()) return {base, a.pattern};
    if (factor != static_cast<int32_t>(factor)) return {};
    return {base, gang_.forms().patterns().combine(a.pattern, static_cast<int32_t>(factor),
                                                   b.pattern, gang_.machine.instructions)};
  }

  Affine product(Affine a, Affine b, bool wide) const {
    if (!b.is_uniform()) std::swap(a, b);
    if (!b.is_uniform()) return {};
    return sum(a, wide ? static_cast<int64_t>(b.base) : static_cast<int32_t>(b.base),
               {0, &kUniform});
  }

  Affine shifted(Affine value, Affine amount, Affine addend) const {
    const auto bits = static_cast<uint32_t>(amount.base);
    return amount.is_uniform() && bits < 31 ? sum(value, int64_t{1} << bits, addend) : Affine{};
  }

  // A < or <= has the same result in all lanes if it has the same result at both extremes.
  Affine comparison() const {
    const Affine a = widened(0);
    const Affine b = widened(1);
    if (!a || !b) return {};
    const auto may_wrap = [&](Affine value) {
      const uint64_t sign = instruction_.type.kind == Type::kSigned ? uint64_t{1} << 63 : 0;
      return (value.base ^ sign) + value.pattern->lowest >
             (value.base ^ sign) + value.pattern->highest;
    };
    if (may_wrap(a) || may_wrap(b)) return {};
    const auto evaluate = definition_of(instruction_.opcode, instruction_.type).evaluate;
    const uint64_t holds = evaluate({a.base + a.pattern->highest, b.base + b.pattern->lowest});
    const bool in_all =
        holds != 0 || evaluate({a.base + a.pattern->lowest, b.base + b.pattern->highest}) == 0;
    return in_all ? Affine{holds, &kUniform} : Affine{};
  }

  const MicroOp* op_;
  const Instruction& instruction_;
  Gang& gang_;
};

const MicroOp* prepare_rows(const MicroOp* op, std::byte* rows, Gang& gang) {
  gang.forms().prepare_rows(gang, *op->instruction);
  return op[1].run(op + 1, rows, gang);
}

template <Affine (*kResult)(const MicroOp*, Gang&)>
[[gnu::flatten]] const MicroOp* attempt(const MicroOp* op, std::byte* rows, Gang& gang) {
  const Affine result = kResult(op, gang);
  if (!result) return prepare_rows(op, rows, gang);
  gang.forms().set(static_cast<Operand>(op->out), result, op->instruction->wide_result);
  op += op->edges[0].hop;
  return op->run(op, rows, gang);
}

template <Opcode kOpcode>
Affine by_algebra(const MicroOp* op, Gang& gang) {
  return Algebra(op, gang).result<kOpcode>();
}

Affine if_inputs_are_uniform(const MicroOp* op, Gang& gang) {
  return Algebra(op, gang).uniform_result();
}

Affine always_uniform(const MicroOp* op, Gang& gang) {
  return {uniform_result(*op->instruction, gang), &kUniform};
}

Affine thread_position(const MicroOp* op, Gang& gang) {
  return gang.forms().thread_position(gang, static_cast<size_t>(op->instruction->special));
}

// The micro-op after this one is the branch itself.
const MicroOp* branch(const MicroOp* op, std::byte* rows, Gang& gang) {
  const Affine predicate = gang.forms().find(gang, static_cast<Operand>(op->in[0]), false, false);
  const MicroOp* own = op + 1;
  const uint32_t edge = ~predicate.base & 1;
  if (!predicate.is_uniform() || (gang.counted_edges(*own) >> edge & 1) != 0)
    return prepare_rows(op, rows, gang);
  gang.take_branch(own, edge);
  return gang.jump_to;
}

Handler algebraic_handler(const Instruction& instruction) {
  const Type type = instruction.type;
  if (instruction.opcode == Opcode::kMove) return attempt<by_algebra<Opcode::kMove>>;
  if (type.kind == Type::kFloat || type.bytes < 4) return nullptr;
  // clang-format off
  switch (instruction.opcode) {
    case Opcode::kExtend: return attempt<by_algebra<Opcode::kExtend>>;
    case Opcode::kMultiplyWide: return attempt<by_algebra<Opcode::kMultiplyWide>>;
    case Opcode::kAddScaled: return attempt<by_algebra<Opcode::kAddScaled>>;
    case Opcode::kLess:
    case Opcode::kLessOrEqual: return attempt<by_algebra<Opcode::kLess>>;
    default: break;
  }
  if (type.bytes == 4 && instruction.wide_result) return nullptr;
  switch (instruction.opcode) {
    case Opcode::kAdd: return attempt<by_algebra<Opcode::kAdd>>;
    case Opcode::kSubtract: return attempt<by_algebra<Opcode::kSubtract>>;
    case Opcode::kMultiply: return attempt<by_algebra<Opcode::kMultiply>>;
    case Opcode::kMultiplyAdd: return attempt<by_algebra<Opcode::kMultiplyAdd>>;
    case Opcode::kShiftLeft: return attempt<by_algebra<Opcode::kShiftLeft>>;
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace

const MicroOp* forget_forms(const MicroOp* op, std::byte* rows, Gang& gang) {
  if (gang.is_part()) {
    for (const Operand result : op->instruction->out) gang.forms().forget(result);
  }
  return op[1].run(op + 1, rows, gang);
}

Handler affine_handler(const Instruction& instruction) {
  if (instruction.op == Op::kBranch) return branch;
  if (!instruction.is_pure() || instruction.rounding != Rounding::kNearest) return prepare_rows;
  if (instruction.opcode == Opcode::kReadSpecial) {
    const SpecialRegister special = instruction.special;
    if (special <= SpecialRegister::kLane) return attempt<thread_position>;
    if (special == SpecialRegister::kClock) return prepare_rows;
  }
  if (has_uniform_result(instruction)) return attempt<always_uniform>;
  if (!is_lanewise(instruction.opcode)) return prepare_rows;
  if (const Handler handler = algebraic_handler(instruction)) return handler;
  // A bitwise opcode's definition truncates to its type, whereas its vector code also computes the
  // high half. Where that half is read, only the vector code is right.
  const bool is_cut_short =
      is_bitwise(instruction.opcode) && instruction.wide_result && instruction.type.bytes < 8;
  return is_cut_short ? prepare_rows : attempt<if_inputs_are_uniform>;
}

}  // namespace warplab::sim
