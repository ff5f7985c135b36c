#include "simulator/exec/scalar_ops.hpp"

#include <cfenv>

#include "simulator/exec/special_registers.hpp"
#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

void compute(const Instruction& instruction, const Step& step) {
  const auto evaluate = definition_of(instruction.opcode, instruction.type).evaluate;
  const size_t count = instruction.in.size();
  std::array<Row, kMaxInputs> rows;
  for (size_t i = 0; i < count; ++i) rows[i] = step.in(instruction.in[i]);
  const WritableRow out = step.out(instruction.out[0]);
  Inputs inputs = {};
  for (const int lane : LanesOf(step.mask)) {
    for (size_t i = 0; i < count; ++i) inputs[i] = rows[i][lane];
    out.set(lane, evaluate(inputs));
  }
}

void compute_rounded(const Instruction& instruction, const Step& step) {
  constexpr std::array kModes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(kModes[static_cast<size_t>(instruction.rounding)]);
  compute(instruction, step);
  std::fesetround(FE_TONEAREST);
}

void read_by_lane(const Instruction& instruction, const Step& step) {
  for (const int lane : LanesOf(step.mask))
    step.out(instruction.out[0]).set(lane, read_special(instruction.special, step, lane));
}

void poison(const Instruction& instruction, const Step& step) {
  for (const Operand reg : instruction.out) {
    const WritableRow out = step.out(reg);
    for (const int lane : LanesOf(step.mask)) out.set(lane, kPoison);
  }
  step.observers().on_undefine(step, instruction);
}

void fence(const Instruction& instruction, const Step& step) {
  step.observers().on_fence(step, instruction);
}

void signal(const Instruction& instruction, const Step& step) {
  step.observers().on_signal(step, instruction);
  if (instruction.opcode != Opcode::kObservePhase) return;
  Warp& warp = step.warp;
  warp.must_yield = false;
  for (const int lane : LanesOf(step.mask))
    warp.must_yield |= (step.in(instruction.in[2]).low(lane) & 1) == 0;
  warp.failed_waits = warp.must_yield ? warp.failed_waits + 1 : 0;
}

template <void (*kRun)(const Instruction&, const Step&)>
const MicroOp* handler(const MicroOp* op, std::byte* rows, Gang& gang) {
  if (op->instruction->op == Op::kEffect && gang.count > 1) return exit_to_runner(op, rows, gang);
  for (Warp& warp : gang.warps()) kRun(*op->instruction, gang.step_of(warp));
  return gang.continues_after(*op->instruction) ? op[1].run(op + 1, rows, gang) : nullptr;
}

}  // namespace

Handler scalar_handler(const Instruction& instruction) {
  if (instruction.op == Op::kUndefine) return handler<poison>;
  switch (instruction.opcode) {
    case Opcode::kReadSpecial:
      return handler<read_by_lane>;
    case Opcode::kFence:
      return handler<fence>;
    case Opcode::kCommitCopies:
    case Opcode::kWaitForCopies:
    case Opcode::kSignalPhase:
    case Opcode::kSignalPhaseByCopies:
    case Opcode::kObservePhase:
      return handler<signal>;
    case Opcode::kPrint:
      return handler<print>;
    case Opcode::kFailAssertion:
      return handler<fail_assertion>;
    default:
      return instruction.rounding == Rounding::kNearest ? handler<compute>
                                                        : handler<compute_rounded>;
  }
}

const MicroOp* jump(const MicroOp* op, std::byte* /*rows*/, Gang& gang) {
  gang.executed += op->edges[0].instructions;
  return op + op->edges[0].hop;
}

const MicroOp* exit_to_runner(const MicroOp* op, std::byte* /*rows*/, Gang& gang) {
  gang.exited_at = op->instruction;
  return nullptr;
}

const MicroOp* exit_if_reconverging(const MicroOp* op, std::byte* rows, Gang& gang) {
  return op->detail == gang.reconvergence_pc ? exit_to_runner(op, rows, gang)
                                             : op[1].run(op + 1, rows, gang);
}

}  // namespace warplab::sim
