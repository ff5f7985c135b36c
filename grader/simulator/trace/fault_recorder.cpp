#include "simulator/trace/fault_recorder.hpp"

#include <algorithm>

#include "simulator/exec/machine.hpp"
#include "simulator/trace/highlights.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kMostStepsOfASide = 3;
constexpr uint64_t kTimeOfAStep = 2;  // which leaves room for a gap between two

bool repeats(const FaultStep& a, const FaultStep& b) {
  const auto moved = [](const ThreadEffect& effect) {
    return std::pair(effect.offset, effect.bits);
  };
  return a.kind == b.kind && a.place == b.place &&
         std::ranges::equal(a.operation.effects, b.operation.effects, {}, moved, moved);
}

}  // namespace

void FaultRecorder::Steps::add(const FaultStep& step) {
  if (!last.empty() && repeats(last.back(), step)) {
    ++last.back().times;
    last.back().time = step.time;
    if (count == first.size()) ++first.back().times;
    return;
  }
  ++count;
  if (first.size() < kMostStepsOfASide) first.push_back(step);
  if (last.size() == kMostStepsOfASide) last.pop_front();
  last.push_back(step);
}

FaultRecorder::FaultRecorder(const CitedSteps& cited_steps, Catalogue& catalogue, int warp_size)
    : catalogue_(catalogue), warp_size_(warp_size) {
  for (const CitedStep& wanted : cited_steps) sides_.push_back({wanted});
}

void FaultRecorder::add_launch(const Launch& launch) {
  const auto ordinal_of = [&](const Side& side) {
    return side.wanted.block_serial - launch.first_serial;
  };
  const bool has_all = std::ranges::all_of(
      sides_, [&](const Side& side) { return ordinal_of(side) < launch.grid.count(); });
  for (Side& side : sides_) {
    if (ordinal_of(side) >= launch.grid.count()) continue;
    side.thread = thread_name(launch, side.wanted.thread) + " of " +
                  block_name(launch, launch.order.block_at(ordinal_of(side))) +
                  (has_all ? "" : " of " + launch.kernel->function->name);
  }
}

std::optional<int> FaultRecorder::lane_of(const Side& side, const Warp& warp, Mask lanes) const {
  const auto lane = static_cast<int>(side.wanted.thread % warp_size_);
  if (warp.block->serial != side.wanted.block_serial ||
      warp.thread_of(lane) != side.wanted.thread || !has_lane(lanes, lane))
    return std::nullopt;
  return lane;
}

FaultStep FaultRecorder::begin_step(const Side& side, FaultStep::Kind kind, Site site) {
  return {kind, static_cast<uint32_t>(&side - sides_.data()), catalogue_.place_of(site),
          time_ += kTimeOfAStep};
}

void FaultRecorder::add_access(const Access& access, bool is_fault) {
  const Kernel& kernel = *access.step.machine.launch.kernel;
  const Ordering& ordering = access.instruction.ordering;
  const bool is_flag = (ordering.atomic && kernel.depends_on_order) ||
                       (access.instruction.is_strong() && kernel.waits_on_memory);
  for (Side& side : sides_) {
    const CitedStep& wanted = side.wanted;
    const std::optional<int> lane = lane_of(side, access.step.warp, access.mask);
    if (!lane || (is_fault && is_from_earlier_execution(wanted, sides_.back().wanted, warp_size_)))
      continue;
    const bool is_wanted = access.site() == wanted.site &&
                           access.region.address == wanted.region_address &&
                           wanted.offset - access.offset(*lane) < access.instruction.access_bytes();
    if (!is_wanted && !is_flag) continue;
    FaultStep step =
        begin_step(side, is_wanted ? FaultStep::kAccess : FaultStep::kFlag, access.site());
    step.operation = catalogue_.operation_of(access, lane_bit(*lane));
    if (!is_wanted) {
      side.so_far.add(step);
      side.after.add(step);
      continue;
    }
    std::erase_if(step.operation.effects, [&](const ThreadEffect& effect) {
      return wanted.offset - effect.offset >= step.operation.type.bytes;
    });
    step.is_blamed = true;
    side.blamed = step;
    side.barrier = side.latest_barrier;
    side.before = side.so_far;
    side.after = {};
  }
}

void FaultRecorder::add_sync(FaultStep::Kind kind, const Warp& warp, Mask lanes, Site site) {
  for (Side& side : sides_) {
    if (!lane_of(side, warp, lanes)) continue;
    const FaultStep step = begin_step(side, kind, site);
    if (kind == FaultStep::kBlockBarrier) side.latest_barrier = step;
    side.so_far.add(step);
    side.after.add(step);
  }
}

// What could have ordered a race is what one thread did straight after its access, and what the
// other did straight before its own.
void FaultRecorder::add_steps_between(std::vector<FaultStep>& steps,
                                      const FaultStep& earlier) const {
  const Side& first = sides_.front();
  const Side& second = sides_.back();
  if (first.barrier && first.wanted.block_serial == second.wanted.block_serial)
    steps.push_back(*first.barrier);
  std::ranges::copy(first.after.first, std::back_inserter(steps));
  if (first.after.count > first.after.first.size())
    steps.push_back({.kind = FaultStep::kGap, .side = 0, .time = steps.back().time + 1});
  const std::deque<FaultStep>& last = second.before.last;
  if (second.before.count > last.size() && last.front().time > earlier.time)
    steps.push_back({.kind = FaultStep::kGap, .side = 1, .time = last.front().time - 1});
  std::ranges::copy_if(last, std::back_inserter(steps),
                       [&](const FaultStep& step) { return step.time > earlier.time; });
}

void FaultRecorder::finish(TracedFault& fault) {
  const auto is_same = [](const CitedStep& seen, const Side& side) {
    return seen.block_serial == side.wanted.block_serial && seen.thread == side.wanted.thread &&
           seen.site == side.wanted.site && seen.offset == side.wanted.offset;
  };
  if (!std::ranges::equal(fault.cited_steps, sides_, is_same)) return;
  for (const Side& side : sides_) {
    fault.threads.push_back(side.thread);
    fault.steps.push_back(
        side.blamed.value_or(begin_step(side, FaultStep::kOther, side.wanted.site)));
    fault.steps.back().is_blamed = true;
  }
  const std::optional<FaultStep>& earlier = sides_.front().blamed;
  if (sides_.size() != 2 || !earlier || !sides_.back().blamed) return;
  add_steps_between(fault.steps, *earlier);
  std::ranges::stable_sort(fault.steps, {}, &FaultStep::time);
}

}  // namespace warplab::sim
