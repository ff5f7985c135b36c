// What micro-ops run on: some lanes of one warp, or a gang of whole warps, neighbours in a block,
// that are at the same instruction. A gang pays for each dispatch once.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// As a Step, it is that of its first warp.
struct Gang : Step {
  Gang(Machine& own_machine, Warp& first, uint32_t warps)
      : Step{own_machine, first, nullptr, 0, first.width}, count(warps) {}

  uint32_t count;
  intptr_t stride = 0;  // from one warp's registers to the next's

  // The instructions that each warp has run, less the position of the present one. That makes a run
  // of straight code free to count.
  int64_t executed = 0;
  int64_t allowance = 0;  // past this many, the next loop has the run reviewed
  uint32_t reconvergence_pc = kNowhere;
  const MicroOp* jump_to = nullptr;
  const Instruction* exited_at = nullptr;
  LaneGroup scratch;  // only for a warp alone

  std::span<Warp> warps() const { return {&warp, count}; }
  Step step_of(Warp& member) const { return {machine, member, frame, mask, width}; }
  AffineForms& forms() const { return machine.forms; }  // only for more than one warp

  // A bit for each edge of a branch along which a checker counts what is skipped.
  uint32_t counted_edges(const MicroOp& branch) const {
    return branch.detail != 0 && !observers().on_branch.empty() ? branch.detail : 0;
  }

  bool is_watched() const {
    uint32_t watchers = 0;
    for (const Warp& member : warps()) watchers |= member.watchers;
    return watchers != 0;
  }

  std::byte* rows() const {
    return reinterpret_cast<std::byte*>(warp.registers + frame->end_row() * warp.groups());
  }

  // Runs from `pc`, through jumps and loops, until a micro-op hands back. Returns where that was.
  uint32_t run(const OpSequence& sequence, uint32_t pc) {
    stride = warp.block->register_stride;
    start_counting(pc);
    std::byte* const own_rows = rows();
    for (const MicroOp* op = sequence.at(pc); op != nullptr;) op = op->run(op, own_rows, *this);
    pc = frame->pc_of(*exited_at);
    finish_counting(pc);
    return pc;
  }

  void start_counting(uint32_t pc) {
    executed = -int64_t{pc};
    allowance = static_cast<int64_t>(machine.next_limit_check - machine.instructions);
  }
  void finish_counting(uint32_t pc) { machine.instructions += (executed + pc) * count; }

  [[gnu::noinline]] void check_limits_at(const Instruction& instruction) {
    const uint32_t pc = frame->pc_of(instruction);
    finish_counting(pc);
    machine.check_limits(warp, {frame, pc, kNowhere, mask});
    start_counting(pc);
  }

  // These return what a handler's body does.
  bool follow(const MicroOp* op, MicroOp::Edge edge) {
    executed += edge.instructions;
    jump_to = op + edge.hop;
    return false;
  }
  bool exit_at(const Instruction& instruction) {
    exited_at = &instruction;
    jump_to = nullptr;
    return false;
  }
  // An observer that is told of an instruction may begin to watch a warp.
  bool continues_after(const Instruction& instruction) {
    return !is_watched() || exit_at((&instruction)[1]);
  }
};

// One input of a micro-op, warp after warp. A constant is the same for all.
template <class T>
class Input {
 public:
  Input(Slot slot, const std::byte* rows, const Gang& gang)
      : at_((reinterpret_cast<intptr_t>(rows) & slot >> 63) + slot),
        stride_(gang.stride & slot >> 63) {}

  const T* get() const { return reinterpret_cast<const T*>(at_); }
  void next() { at_ += stride_; }

 private:
  intptr_t at_;
  intptr_t stride_;
};

}  // namespace warplab::sim
