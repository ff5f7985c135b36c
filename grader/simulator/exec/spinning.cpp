#include "simulator/exec/spinning.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr size_t kMaxVisits = 2 * kMaxLanes;
constexpr uint32_t kEagerComparisons = 4;
constexpr uint32_t kComparisonInterval = 32;

uint64_t state_of(const Step& step, const Loop& loop, Mask lanes) {
  uint64_t state = 1;
  for (const Operand reg : loop.state) {
    for (const int lane : LanesOf(lanes)) state = scramble(state ^ step.in(reg)[lane]) + 1;
  }
  return state;
}

uint64_t with_local_memory(uint64_t state, const Step& step) {
  const auto* words = step.warp.stack.bytes.as<uint32_t>();
  for (uint64_t offset = 0; offset < step.frame->frame_end(); offset += 4) {
    const uint32_t* row = words + step.warp.stack_offset(offset, 0) / 4;
    for (const int lane : LanesOf(step.mask)) state = scramble(state ^ row[lane]) + 1;
  }
  // This is work done on the kernel's behalf, so its limit has to cover it.
  step.machine.instructions += step.frame->frame_end() / 64;
  return state;
}

uint64_t nesting_of(const Step& step, const Loop& loop) {
  return uint64_t{step.frame->depth} << 32 | (UINT32_MAX - loop.size);
}

// A new round of a loop starts the loops inside it afresh, so their visits are forgotten.
LoopVisit& visit_of(const Step& step, const Instruction& loop_head, const Loop& loop) {
  const Site site = step.frame->site_of(loop_head);
  std::vector<LoopVisit>& visits = step.warp.loop_visits;
  if (visits.size() == 1 && visits[0].site == site && visits[0].mask == step.mask) return visits[0];

  const uint64_t nesting = nesting_of(step, loop);
  std::erase_if(visits, [&](const LoopVisit& visit) {
    if ((visit.mask & step.mask) == 0) return false;
    return visit.site == site ? visit.mask != step.mask : visit.nesting >= nesting;
  });
  const auto known = std::find_if(visits.begin(), visits.end(), [&](const LoopVisit& visit) {
    return visit.site == site && visit.mask == step.mask;
  });
  if (known != visits.end()) return *known;
  if (visits.size() == kMaxVisits) visits.erase(visits.begin());
  return visits.emplace_back(LoopVisit{site, step.mask, nesting});
}

bool is_spinning(const Step& step, const Instruction& loop_head, const Loop& loop) {
  step.machine.watches_memory = true;
  LoopVisit& visit = visit_of(step, loop_head, loop);
  const uint64_t version = step.machine.version_seen_by(*step.warp.block);
  const uint64_t glimpse = state_of(step, loop, lane_bit(first_lane(step.mask)));
  if (visit.memory_version != version || visit.first_lane_state != glimpse) {
    visit.memory_version = version;
    visit.first_lane_state = glimpse;
    visit.whole_state = 0;
    visit.misses = 0;
    return false;
  }

  // A loop whose counter is in local memory gets here every round: look ever less often.
  const uint32_t round = visit.misses++;
  if (round >= kEagerComparisons && round % kComparisonInterval != 0) return false;
  const uint64_t whole = with_local_memory(state_of(step, loop, step.mask), step);
  if (std::exchange(visit.whole_state, whole) != whole) return false;
  visit.misses = 0;
  return true;
}

}  // namespace

void forget_visits(const Step& step, const Instruction& loop_head) {
  const uint64_t nesting = nesting_of(step, step.frame->function->loops[loop_head.index]);
  std::erase_if(step.warp.loop_visits, [&](const LoopVisit& visit) {
    return (visit.mask & step.mask) != 0 && visit.nesting >= nesting;
  });
}

Mask spinning_lanes(const Machine& machine, const Warp& warp) {
  return warp.spinning_version == machine.version_seen_by(*warp.block) ? warp.spinning : 0;
}

bool should_yield(const Step& step, const Instruction& loop_head) {
  const Loop& loop = step.frame->function->loops[loop_head.index];
  Warp& warp = step.warp;
  if (is_spinning(step, loop_head, loop)) {
    warp.spinning = spinning_lanes(step.machine, warp) | step.mask;
    warp.spinning_version = step.machine.version_seen_by(*warp.block);
    return true;
  }
  if (!loop.polls || ++warp.polls % kPollsBeforeYielding != 0) return false;
  warp.block->polls_at_length = true;
  return true;
}

}  // namespace warplab::sim
