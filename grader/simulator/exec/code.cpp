#include "simulator/exec/code.hpp"

#include <algorithm>

#include "simulator/exec/affine_ops.hpp"
#include "simulator/exec/scalar_ops.hpp"
#include "simulator/exec/special_registers.hpp"
#include "simulator/exec/spinning.hpp"
#include "simulator/exec/temporaries.hpp"
#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

// In a build without tail calls, each handler's jump to the next uses stack. Returning to the
// dispatch loop this often bounds the depth.
constexpr size_t kMaxChainLength = 64;

constexpr Slot kHighHalf = offsetof(LaneGroup, high);
constexpr Type kS32{Type::kSigned, 4};

// Constants that the generated code needs. They follow the function's own.
constexpr std::array<uint64_t, 2> kOwnConstants = {0, 31};

enum class Mode : uint8_t { kGanged, kConverged, kDivergent, kFollowed, kStepped };

AccessKind kind_of(const Instruction& access) {
  if (access.op == Op::kAtomic) return kAtomicUpdate;
  const bool stores = access.op == Op::kStore;
  const bool is_extended = !stores && access.type.bytes == 4 && access.wide_result;
  const AccessKind load = access.type.bytes < 4 || is_extended ? kLoadNarrow
                          : access.access_bytes() == 4         ? kLoadWord
                                                               : kLoadWords;
  return static_cast<AccessKind>(load + (stores ? 1 : 0));
}

bool reads(const Instruction& instruction, SpecialRegister special) {
  return instruction.opcode == Opcode::kReadSpecial && instruction.special == special;
}

// Comes before an instruction, whose registers are the bits of in[0]. If one of those is followed,
// it tells the observers, or exits so that the runner does.
template <bool kExits>
const MicroOp* guard(const MicroOp* op, std::byte* rows, Gang& gang) {
  const auto first_row = static_cast<int>(gang.frame->first_row % kRowBits);
  if ((std::rotl(static_cast<uint64_t>(op->in[0]), first_row) & gang.warp.followed_rows) != 0) {
    if (kExits) return exit_to_runner(op, rows, gang);
    gang.observers().on_instruction(gang, *op->instruction);
  }
  return op[1].run(op + 1, rows, gang);
}

class Compiler {
 public:
  Compiler(const Function& function, const Temporaries& temporaries, CompiledFunction& code,
           int width, const VectorUnit& unit)
      : function_(function),
        temporaries_(temporaries),
        code_(code),
        groups_(width / kGroupLanes),
        unit_(unit),
        zero_(~static_cast<Operand>(function.constants.size())),
        sign_shift_(zero_ - 1) {}

  OpSequence compile(Mode mode) {
    mode_ = mode;
    std::vector<bool> reconverges(function_.code.size());
    for (const Instruction& branch : function_.code) {
      if (branch.reconvergence != kNowhere) reconverges[branch.reconvergence] = true;
    }
    for (uint32_t pc = 0; pc < function_.code.size();) {
      instruction_ = &function_.code[pc];
      sequence_.starts.resize(pc + 1, static_cast<uint32_t>(sequence_.ops.size()));
      if (mode != Mode::kStepped && ++chain_ % kMaxChainLength == 0)
        emit({.run = jump, .edges = {{{.hop = 1}}}});
      if (is_masked() && reconverges[pc]) emit({.run = exit_if_reconverging, .detail = pc});
      pc += compile_from(pc);
    }
    link_jumps();
    return std::exchange(sequence_, {});
  }

 private:
  // Compiles the instruction at `pc`. Returns how many instructions it consumed, which is more than
  // one if they were fused.
  uint32_t compile_from(uint32_t pc) {
    const Instruction& instruction = *instruction_;
    if (mode_ == Mode::kStepped) {
      if (!instruction.is_control_flow()) compile_operation(instruction);
      emit({.run = exit_to_runner});
      return 1;
    }
    if (mode_ == Mode::kFollowed) emit_guard(instruction);
    const std::optional<ScaledIndex> element =
        mode_ == Mode::kFollowed ? std::nullopt : find_scaled_index(function_, temporaries_, pc);
    if (element) instruction_ = &code_.fused.emplace_back(element->sum);
    const size_t first = sequence_.ops.size();
    const bool tries_forms = mode_ == Mode::kGanged && instruction.op != Op::kCall &&
                             instruction.op != Op::kReturn &&
                             !(instruction.in.empty() && instruction.out.empty());
    if (tries_forms) emit_affine(*instruction_);
    if (mode_ == Mode::kDivergent && !std::ranges::all_of(instruction_->out, [&](Operand result) {
          return result >= static_cast<Operand>(function_.first_temporary);
        }))
      emit({.run = forget_forms});
    if (instruction.is_control_flow())
      compile_control_flow(instruction);
    else
      compile_operation(*instruction_);
    if (tries_forms)
      sequence_.ops[first].edges[0].hop = static_cast<int32_t>(sequence_.ops.size() - first);
    return element ? element->length : 1;
  }

  // The runner itself tells the observers of each instruction that is left to it.
  void emit_guard(const Instruction& instruction) {
    const bool branches = instruction.op == Op::kBranch;
    if ((instruction.is_control_flow() && !branches) || needs_warp_runner(instruction)) return;
    uint64_t rows = 0;
    for (const Operand operand : instruction.in)
      rows |= is_register(operand) ? bit_of_row(operand) : 0;
    for (const Operand result : instruction.out) rows |= bit_of_row(result);
    emit({.run = branches ? guard<true> : guard<false>, .in = {static_cast<Slot>(rows)}});
  }

  // Emits the affine fast path. Unlike other micro-ops, this one holds operand numbers in its
  // slots.
  void emit_affine(const Instruction& instruction) {
    const bool is_plain_access =
        instruction.accesses_memory() && !instruction.in_frame && !instruction.is_strong();
    MicroOp op{
        .run = is_plain_access ? handlers_of(instruction).affine : affine_handler(instruction),
        .out = instruction.out.empty() ? 0 : instruction.out[0]};
    std::copy_n(instruction.in.begin(), std::min(instruction.in.size(), op.in.size()),
                op.in.begin());
    emit(op);
  }

  void compile_control_flow(const Instruction& instruction) {
    if (instruction.op == Op::kBranch) {
      MicroOp branch{.run = unit_.by_groups[groups_ - 1].branch,
                     .in = {slot(instruction.in[0], 0)}};
      for (uint32_t edge = 0; edge < 2 && instruction.skipped_waits != kNowhere; ++edge) {
        if (!function_.skipped_waits[instruction.skipped_waits][edge].skipped.empty())
          branch.detail |= 1U << edge;
      }
      emit(branch);
    } else {
      emit({.run = instruction.op == Op::kJump       ? jump
                   : instruction.op == Op::kLoopHead ? pass_loop_head
                                                     : exit_to_runner});
    }
    if (instruction.op == Op::kBranch || instruction.op == Op::kJump)
      jumps_.push_back(sequence_.ops.size() - 1);
    if (instruction.op != Op::kLoopHead) chain_ = 0;
  }

  // The clock needs the count of instructions, which is up to date only in the warp runner. An
  // effect must not overtake one on another path of an earlier warp.
  bool needs_warp_runner(const Instruction& instruction) const {
    return (mode_ != Mode::kStepped && reads(instruction, SpecialRegister::kClock)) ||
           (mode_ == Mode::kDivergent && instruction.op == Op::kEffect);
  }

  void compile_operation(const Instruction& instruction) {
    const bool reads_special = instruction.opcode == Opcode::kReadSpecial;
    const bool differs_by_warp =
        mode_ == Mode::kDivergent && reads(instruction, SpecialRegister::kActiveMask);
    if (instruction.accesses_memory()) {
      compile_access(instruction);
    } else if (needs_warp_runner(instruction)) {
      emit({.run = exit_to_runner});
    } else if (has_uniform_result(instruction) && !differs_by_warp) {
      compile_result(instruction, unit_.uniform, instruction.wide_result ? 8 : 4, false);
    } else if (reads_special && instruction.special <= SpecialRegister::kLane) {
      compile_result(instruction, unit_.thread_position, 4, false);
    } else if (is_bitwise(instruction.opcode)) {
      compile_bitwise(instruction);
    } else if (is_lanewise(instruction.opcode) && instruction.rounding == Rounding::kNearest &&
               unit_.lanewise(instruction.opcode, instruction.type) != nullptr) {
      compile_lanewise(instruction);
    } else {
      emit({.run = scalar_handler(instruction)});
    }
  }

  void compile_lanewise(const Instruction& instruction) {
    const Definition& definition = definition_of(instruction.opcode, instruction.type);
    compile_result(instruction, unit_.lanewise(instruction.opcode, instruction.type),
                   definition.result_bytes, definition.result_is_signed);
  }

  // Emits `run` for each group of lanes, and then fills in the high half if that is read. `bytes`
  // is the size of the result that `run` computes.
  void compile_result(const Instruction& instruction, Handler run, size_t bytes, bool is_signed) {
    const Operand result = instruction.out[0];
    for (uint32_t group = 0; group < groups_; ++group) {
      MicroOp op{.run = run, .group = group};
      for (size_t i = 0; i < instruction.in.size(); ++i) op.in[i] = slot(instruction.in[i], group);
      emit_into(result, 0, op);
      if (!instruction.wide_result) continue;
      if (bytes < 8) {
        const Slot low = slot(is_signed ? result : zero_, group);
        emit_into(result, kHighHalf,
                  {.run = unit_.lanewise(Opcode::kShiftRight, kS32),
                   .in = {low, slot(sign_shift_, group)},
                   .group = group});
      } else if (keeps_other_lanes(result)) {
        emit({.run = unit_.blend,
              .out = slot(result, group) + kHighHalf,
              .detail = kGroupLanes,
              .group = group});
      }
    }
  }

  // The high half comes first, as the low one may replace a selection's predicate.
  void compile_bitwise(const Instruction& instruction) {
    const Operand result = instruction.out[0];
    for (const Slot half : {kHighHalf, Slot{0}}) {
      for (uint32_t group = 0; group < groups_ && (half == 0 || instruction.wide_result); ++group) {
        MicroOp op{.run = unit_.lanewise(instruction.opcode, kU32), .group = group};
        for (size_t i = 0; i < instruction.in.size(); ++i)
          op.in[i] = slot(instruction.in[i], group) + (i < 2 ? half : 0);
        if (instruction.opcode == Opcode::kMove && keeps_other_lanes(result))
          emit(
              {.run = unit_.blend, .out = slot(result, group) + half, .in = op.in, .group = group});
        else
          emit_into(result, half, op);
      }
    }
  }

  const VectorUnit::AccessHandlers& handlers_of(const Instruction& access) const {
    return unit_.by_groups[groups_ - 1].accesses[kind_of(access)];
  }

  void compile_access(const Instruction& access) {
    const VectorUnit::AccessHandlers& handlers = handlers_of(access);
    const bool must_be_seen =
        mode_ == Mode::kStepped || (mode_ == Mode::kFollowed && access.op == Op::kStore);
    emit({.run = access.in_frame && !must_be_seen ? handlers.in_frame : handlers.by_rows,
          .in = {slot(access.in[0], 0)}});
  }

  bool is_masked() const { return mode_ == Mode::kDivergent || mode_ == Mode::kFollowed; }

  bool keeps_other_lanes(Operand reg) const {
    return mode_ == Mode::kStepped || (is_masked() && temporaries_.is_shared(reg));
  }

  Slot slot(Operand operand, uint32_t group) const {
    if (!is_register(operand))
      return reinterpret_cast<Slot>(&code_.constants[size_t{groups_} * ~operand + group]);
    return ((Slot{operand} - function_.register_count) * groups_ + group) * Slot{sizeof(LaneGroup)};
  }

  void emit_into(Operand result, Slot half, MicroOp op) {
    const Slot place = slot(result, op.group) + half;
    op.out = keeps_other_lanes(result) ? kScratch : place;
    emit(op);
    if (op.out == kScratch) emit({.run = unit_.blend, .out = place, .group = op.group});
  }

  void emit(MicroOp op) {
    op.instruction = instruction_;
    sequence_.ops.push_back(op);
  }

  void link_jumps() {
    for (const size_t position : std::exchange(jumps_, {})) {
      MicroOp& op = sequence_.ops[position];
      const auto pc = static_cast<int32_t>(op.instruction - function_.code.data());
      const std::array targets = {op.instruction->target, op.instruction->otherwise};
      for (size_t edge = 0; edge < targets.size() && targets[edge] != kNowhere; ++edge) {
        op.edges[edge] = {static_cast<int32_t>(sequence_.starts[targets[edge]] - position),
                          pc + 1 - static_cast<int32_t>(targets[edge])};
      }
    }
  }

  const Function& function_;
  const Temporaries& temporaries_;
  CompiledFunction& code_;
  uint32_t groups_;
  const VectorUnit& unit_;
  Operand zero_;
  Operand sign_shift_;

  Mode mode_ = Mode::kStepped;
  const Instruction* instruction_ = nullptr;
  OpSequence sequence_;
  std::vector<size_t> jumps_;
  size_t chain_ = 0;
};

}  // namespace

CompiledFunction::CompiledFunction(const Function& function, bool is_kernel, int width,
                                   const VectorUnit& unit) {
  const auto add_constant = [&](uint64_t value) {
    LaneGroup lanes;
    lanes.low.fill(static_cast<uint32_t>(value));
    lanes.high.fill(static_cast<uint32_t>(value >> 32));
    constants.insert(constants.end(), width / kGroupLanes, lanes);
  };
  std::ranges::for_each(function.constants, add_constant);
  std::ranges::for_each(kOwnConstants, add_constant);

  const Temporaries temporaries(function, is_kernel);
  Compiler compiler(function, temporaries, *this, width, unit);
  needs_temporaries = temporaries.needed();
  ganged = compiler.compile(Mode::kGanged);
  converged = compiler.compile(Mode::kConverged);
  divergent = compiler.compile(Mode::kDivergent);
  followed = compiler.compile(Mode::kFollowed);
  stepped = compiler.compile(Mode::kStepped);
}

}  // namespace warplab::sim
