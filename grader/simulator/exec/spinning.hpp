// Tells a loop that waits from one that works. Lanes that come round to the head of a loop with
// nothing changed, neither in memory nor in the registers that the loop acts on, will keep doing so
// until another thread changes memory. That is a proof, so a deadlock is never a guess.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// A loop that polls memory but cannot be proven to spin (it counts its tries, say) yields this
// often.
constexpr uint32_t kPollsBeforeYielding = 1024;

// Drops what was seen of this loop, and of those inside it, for these lanes.
void forget_visits(const Step& step, const Instruction& loop_head);

// A quick look at the head of a loop. Returns true if the first lane's state is not what it was
// last time, and it is not yet time to yield; `should_yield` need then not be asked.
inline bool plainly_makes_progress(const Step& step, const Instruction& loop_head) {
  const CallFrame& frame = *step.frame;
  const Loop& loop = frame.function->loops[loop_head.index];
  Warp& warp = step.warp;
  const int lane = first_lane(step.mask);
  uint32_t glimpse = 0;
  for (const Operand reg : loop.state)
    glimpse = glimpse * 31 + warp.writable_row(frame, reg).low(lane);
  for (const uint32_t offset : loop.counters) {
    glimpse = glimpse * 31 + read_at<uint32_t>(warp.stack.bytes.data() +
                                               warp.stack_offset(frame.frame_start + offset, lane));
  }
  if (std::exchange(warp.loop_glimpses[frame.first_loop + loop_head.index], glimpse) == glimpse)
    return false;
  if (loop.polls && (warp.polls + 1) % kPollsBeforeYielding == 0) return false;
  warp.polls += loop.polls ? 1 : 0;
  if (!warp.loop_visits.empty()) forget_visits(step, loop_head);
  return true;
}

// Called at the head of a loop. Returns whether the lanes should let others run.
bool should_yield(const Step& step, const Instruction& loop_head);

// The lanes of `warp` that are proven to spin as memory stands now.
Mask spinning_lanes(const Machine& machine, const Warp& warp);

}  // namespace warplab::sim
