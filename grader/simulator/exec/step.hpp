// The context in which an instruction executes: a warp, its active lanes, and the running call.
#pragma once

#include "simulator/exec/warp.hpp"

namespace warplab::sim {

struct Machine;

struct Step {
  Machine& machine;
  Warp& warp;
  const CallFrame* frame;
  Mask mask;
  int width;

  Row in(Operand operand) const { return warp.row(*frame, operand); }
  WritableRow out(Operand reg) const { return warp.writable_row(*frame, reg); }
  const Observers& observers() const { return *warp.block->observers; }
};

}  // namespace warplab::sim
