// What an instruction's handler works on.
#pragma once

#include "simulator/exec/warp.hpp"

namespace warplab::sim {

struct Machine;

struct Step {
  Machine& machine;
  Warp& warp;
  const CallFrame* frame;
  uint64_t* registers;
  const uint64_t* constants;
  Mask mask;
  int width;

  const uint64_t* in(Operand operand) const {
    return is_register(operand) ? out(operand) : constants + static_cast<size_t>(~operand) * width;
  }
  uint64_t* out(Operand operand) const { return registers + static_cast<size_t>(operand) * width; }
};

// Calls `visit` for each lane of `mask`; for a whole warp, in a loop that the compiler vectorises.
// One lane's visit must not depend on another's.
template <typename Visit>
inline void for_each_lane(Mask mask, int width, Visit visit) {
  if (mask != low_bits(width)) {
    for (const int lane : LanesOf(mask)) visit(lane);
    return;
  }
  for (int half = 0; half < width / 32; ++half) {
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 4
#endif
    for (int lane = 0; lane < 32; ++lane) visit(half * 32 + lane);
  }
}

}  // namespace warplab::sim
