// Some lanes of a warp, as they run. Handlers work on this, and observers are shown it.
#pragma once

#include "simulator/exec/warp.hpp"

namespace warplab::sim {

struct Machine;

struct Step {
  Step(Machine& own_machine, Warp& own_warp)
      : machine(own_machine), warp(own_warp), width(own_warp.width) {}

  Machine& machine;
  Warp& warp;
  const CallFrame* frame = nullptr;
  Mask mask = 0;
  int width;

  Row in(Operand operand) const { return warp.row(*frame, operand); }
  WritableRow out(Operand reg) const { return warp.writable_row(*frame, reg); }
  const Observers& observers() const { return *warp.block->observers; }

  // The rest is for micro-ops.

  // The instructions that they have run, less the position of the present one. That makes a run of
  // straight code free to count.
  int64_t executed = 0;
  int64_t allowance = 0;  // past this many, the next loop hands back to the warp runner
  uint32_t reconvergence_pc = kNowhere;
  const MicroOp* jump_to = nullptr;
  const Instruction* left_at = nullptr;
  LaneGroup scratch;

  // These return what a handler's body does.
  bool follow(const MicroOp* op, MicroOp::Edge edge) {
    executed += edge.instructions;
    jump_to = op + edge.hop;
    return false;
  }
  bool leave_at(const Instruction& instruction) {
    left_at = &instruction;
    jump_to = nullptr;
    return false;
  }
  // An observer that is told of an instruction may begin to watch the warp.
  bool goes_on_after(const Instruction& instruction) {
    return warp.watchers == 0 || leave_at((&instruction)[1]);
  }
};

}  // namespace warplab::sim
