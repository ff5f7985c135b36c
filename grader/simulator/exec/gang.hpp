// The state that micro-ops run on. A gang is a run of consecutive warps of one block that are at
// the same instruction and execute it together, so that they share the cost of each dispatch. Where
// its lanes diverge, each path runs as a part of the gang, with a mask for each warp. Some lanes of
// a single warp run as a gang of one.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// The Step that a gang derives from describes its first warp.
struct Gang : Step {
  Gang(Machine& own_machine, Warp& first, uint32_t warps)
      : Step{own_machine, first, nullptr, 0, first.width}, count(warps), members(warps) {}

  // The part of `whole` that runs a path. It goes from the first warp that has lanes to the last.
  Gang(const Gang& whole, const GangPath& path)
      : Gang(whole.machine, whole.warps()[first_lane(path.lanes.warps)], 0) {
    place = first_lane(path.lanes.warps);
    count = std::bit_width(path.lanes.warps) - place;
    members = count_warps(path.lanes.warps);
    masks = &path.lanes.masks[place];
    threads = path.lanes.threads;
    frame = path.frame;
    mask = masks[0];
  }

  uint32_t count;
  uint32_t members;             // the warps that have active lanes
  uint32_t place = 0;           // of a part's first warp in the whole gang
  const Mask* masks = nullptr;  // only a part has these; otherwise `mask` is that of every warp
  intptr_t stride = 0;          // from one warp's registers to the next's

  // The number of instructions that each warp has run, minus the current pc. Only jumps have to
  // update it, so counting straight-line code costs nothing.
  int64_t executed = 0;
  int64_t allowance = 0;  // once `executed` passes this, the next loop head checks the limits
  uint64_t threads = 0;   // that are active, in all its warps
  uint64_t* edge_counts = nullptr;  // of its block
  uint32_t reconvergence_pc = kNowhere;
  bool follows_rows = false;     // it is running CompiledFunction::followed
  bool has_new_watcher = false;  // see continues_after
  const MicroOp* jump_to = nullptr;
  const Instruction* exited_at = nullptr;
  GangSides sides;  // of the branch at which it has exited, unless it is a warp on its own

  bool is_part() const { return masks != nullptr; }
  bool is_one_warp() const { return count == 1 && !is_part(); }
  Mask mask_of(size_t member) const { return is_part() ? masks[member] : mask; }

  std::span<Warp> warps() const { return {&warp, count}; }
  Step step_of(Warp& member) const {
    return {machine, member, frame, mask_of(member.index - warp.index), width};
  }
  AffineForms& forms() const { return machine.forms; }  // not for a warp on its own

  // Returns a bit for each edge of the branch that skips a wait, if an observer wants to know of
  // those.
  uint32_t counted_edges(const MicroOp& branch) const {
    return branch.detail != 0 && !observers().on_branch.empty() ? branch.detail : 0;
  }

  std::byte* rows() const {
    return reinterpret_cast<std::byte*>(warp.registers + frame->end_row() * warp.groups());
  }

  // The first warp's room for one result, from which only the active lanes are then copied.
  LaneGroup* scratch() const { return warp.registers - 1; }

  // Runs from `pc`, through jumps and loops, until a micro-op exits to the runner. Returns the pc
  // at which it did.
  uint32_t run(const OpSequence& sequence, uint32_t pc) {
    stride = warp.block->register_stride;
    if (!is_part()) threads = count > 1 ? count * width : std::popcount(mask);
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
  void finish_counting(uint32_t pc) { machine.instructions += (executed + pc) * members; }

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
    for (const Warp& member : warps()) has_new_watcher |= member.is_observed() && !follows_rows;
    return !has_new_watcher || exit_at((&instruction)[1]);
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
