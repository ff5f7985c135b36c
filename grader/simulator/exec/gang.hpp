// The state that micro-ops run on. A gang is a run of consecutive whole warps of one block that are
// at the same instruction and execute it together, so that they share the cost of each dispatch.
// Some lanes of a single warp run as a gang of one.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// The Step that a gang derives from describes its first warp.
struct Gang : Step {
  Gang(Machine& own_machine, Warp& first, uint32_t warps)
      : Step{own_machine, first, nullptr, 0, first.width}, count(warps) {}

  uint32_t count;
  intptr_t stride = 0;  // from one warp's registers to the next's

  // The number of instructions that each warp has run, minus the current pc. Only jumps have to
  // update it, so counting straight-line code costs nothing.
  int64_t executed = 0;
  int64_t allowance = 0;  // once `executed` passes this, the next loop head checks the limits
  uint64_t threads = 0;   // that are active, in all its warps
  uint64_t* edge_counts = nullptr;  // of its block
  uint32_t reconvergence_pc = kNowhere;
  const MicroOp* jump_to = nullptr;
  const Instruction* exited_at = nullptr;
  LaneGroup scratch;  // used only by a gang of one

  std::span<Warp> warps() const { return {&warp, count}; }
  Step step_of(Warp& member) const { return {machine, member, frame, mask, width}; }
  AffineForms& forms() const { return machine.forms; }  // only for more than one warp

  // Returns a bit for each edge of the branch that skips a wait, if an observer wants to know of
  // those.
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

  // Runs from `pc`, through jumps and loops, until a micro-op exits to the runner. Returns the pc
  // at which it did.
  uint32_t run(const OpSequence& sequence, uint32_t pc) {
    stride = warp.block->register_stride;
    threads = uint64_t{count} * std::popcount(mask);
    edge_counts = warp.block->edge_counts.data();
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

  // Handler bodies return the result of these: false, which means "continue from `jump_to`".
  bool follow(const MicroOp* op, MicroOp::Edge edge) {
    executed += edge.instructions;
    jump_to = op + edge.hop;
    return false;
  }
  bool take_branch(const MicroOp* branch, uint32_t edge) {
    edge_counts[branch->instruction->first_edge + edge] += threads;
    return follow(branch, branch->edges[edge]);
  }
  bool exit_at(const Instruction& instruction) {
    exited_at = &instruction;
    jump_to = nullptr;
    return false;
  }
  // An observer that has just been notified may have begun to watch a warp. Then the gang exits, so
  // that the next instruction is stepped.
  bool continues_after(const Instruction& instruction) {
    return !is_watched() || exit_at((&instruction)[1]);
  }
};

// Iterates over one input of a micro-op, from warp to warp. A constant stays in place. `slot >> 63`
// is all ones for a register and zero for a constant, which avoids a branch.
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
