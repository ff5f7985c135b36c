#include "simulator/exec/spinning.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// A loop that polls memory but cannot be proven to spin, such as one with a limit on its tries,
// yields after this many iterations.
constexpr uint32_t kPollsBeforeYielding = 1024;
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
  // Hashing a large frame takes time, so it is charged to the instruction limit.
  step.machine.instructions += step.frame->frame_end() / 64;
  return state;
}

uint64_t nesting_of(const Step& step, const Loop& loop) {
  return uint64_t{step.frame->depth} << 32 | (UINT32_MAX - loop.size);
}

// Returns the record of these lanes' last visit to the loop. A new iteration restarts the loops
// inside it, so their records are dropped.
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
  const uint64_t hash = state_of(step, loop, lane_bit(first_lane(step.mask)));
  if (visit.memory_version != version || visit.first_lane_state != hash) {
    visit.memory_version = version;
    visit.first_lane_state = hash;
    visit.whole_state = 0;
    visit.misses = 0;
    return false;
  }

  // A loop whose counter is in local memory gets here in every iteration, and the full comparison
  // is slow. So after the first few iterations it is made only now and then.
  const uint32_t round = visit.misses++;
  if (round >= kEagerComparisons && round % kComparisonInterval != 0) return false;
  const uint64_t whole = with_local_memory(state_of(step, loop, step.mask), step);
  if (std::exchange(visit.whole_state, whole) != whole) return false;
  visit.misses = 0;
  return true;
}

// Drops what was seen of this loop, and of those inside it, for these lanes.
void forget_visits(const Step& step, const Instruction& loop_head) {
  const uint64_t nesting = nesting_of(step, step.frame->function->loops[loop_head.loop]);
  std::erase_if(step.warp.loop_visits, [&](const LoopVisit& visit) {
    return (visit.mask & step.mask) != 0 && visit.nesting >= nesting;
  });
}

bool quick_check_shows_progress(Gang& gang, const Instruction& loop_head) {
  const CallFrame& frame = *gang.frame;
  const Loop& loop = frame.function->loops[loop_head.loop];
  Warp& warp = gang.warp;
  const int lane = first_lane(gang.mask);
  uint32_t hash = 0;
  for (const Operand reg : loop.state) {
    const Affine known = gang.count > 1 ? gang.forms().find(gang, reg, false, false) : Affine{};
    hash = hash * 31 +
           (known ? static_cast<uint32_t>(known.base) : warp.writable_row(frame, reg).low(lane));
  }
  for (const uint32_t offset : loop.counters) {
    hash = hash * 31 + read_at<uint32_t>(warp.stack.bytes.data() +
                                         warp.stack_offset(frame.frame_start + offset, lane));
  }
  const uint32_t place = frame.first_loop + loop_head.loop;
  if (warp.loop_hashes[place] == hash) return false;
  // Update every warp, so that one that later leads a gang does not compare with a stale hash.
  for (Warp& member : gang.warps()) member.loop_hashes[place] = hash;
  if (loop.polls) {
    const auto is_due = [](const Warp& member) {
      return member.must_yield || (member.polls + 1) % kPollsBeforeYielding == 0;
    };
    if (std::ranges::any_of(gang.warps(), is_due)) return false;
    for (Warp& member : gang.warps()) ++member.polls;
  }
  if (!warp.loop_visits.empty()) forget_visits(gang, loop_head);
  return true;
}

}  // namespace

const MicroOp* pass_loop_head(const MicroOp* op, std::byte* rows, Gang& gang) {
  if (gang.executed > gang.allowance) gang.check_limits_at(*op->instruction);
  if (quick_check_shows_progress(gang, *op->instruction)) return op[1].run(op + 1, rows, gang);
  gang.exit_at(*op->instruction);
  return nullptr;
}

Mask spinning_lanes(const Machine& machine, const Warp& warp) {
  return warp.spinning_version == machine.version_seen_by(*warp.block) ? warp.spinning : 0;
}

bool should_yield(Gang& gang, const Instruction& loop_head) {
  if (quick_check_shows_progress(gang, loop_head)) return false;
  const Loop& loop = gang.frame->function->loops[loop_head.loop];
  Warp& warp = gang.warp;
  if (is_spinning(gang, loop_head, loop)) {
    warp.spinning = spinning_lanes(gang.machine, warp) | gang.mask;
    warp.spinning_version = gang.machine.version_seen_by(*warp.block);
    return true;
  }
  if (std::exchange(warp.must_yield, false)) return true;
  if (!loop.polls || ++warp.polls % kPollsBeforeYielding != 0) return false;
  warp.block->is_polling = true;
  return true;
}

}  // namespace warplab::sim
