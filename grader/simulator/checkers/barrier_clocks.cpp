// The order that comes from numbered barriers, mbarriers and waits for asynchronous copies. None of
// these need involve the whole block, so they pass vector clocks on, and raise no floor.
#include "simulator/checkers/happens_before.hpp"

namespace warplab::sim {

void HappensBefore::acquire(const Warp& warp, Mask lanes, const ThreadClocks& released) {
  // Neighbours mostly know the same, and then one join serves them all.
  std::optional<std::pair<ThreadClocks, ThreadClocks>> last;
  for (const int lane : LanesOf(lanes)) {
    ThreadClocks& own = own_clocks(warp, lane);
    if (!last || last->first != own) {
      last = {own, own};
      last->second.join(released);
    }
    own = last->second;
  }
}

std::optional<Site> HappensBefore::arrive(const Arrival& arrival) {
  const Warp& warp = arrival.warp;
  const uint32_t serial = warp.block->serial;
  BlockClock& clock = blocks_[warp.block->slot];
  BarrierClock& barrier = clock.barriers[arrival.number];

  ThreadClocks pooled;
  for (const int lane : LanesOf(warp.live)) pooled.join(clocks_of(warp, lane));
  pooled.acquired.join(key_of(serial, kWholeBlock), clock.floor);
  const AccessRecord own{stamp_now(*warp.block), warp.paths[0].site(),
                         static_cast<uint16_t>(warp.thread_of(0))};
  pooled.acquired.join(key_of(serial, kFirstWarp + warp.index), ++clock.now);
  barrier.pending.join(pooled);

  std::optional<Site> unordered;
  for (const AccessRecord& earlier : barrier.last_arrivals) {
    if (!covers(pooled.acquired, earlier, warp.width)) unordered = earlier.site;
  }
  for (const AccessRecord& earlier : barrier.arrivals) {
    if (earlier.thread == own.thread) return earlier.site;
  }
  barrier.arrivals.push_back(own);
  return unordered;
}

void HappensBefore::release(const Release& release) {
  BarrierClock& barrier = blocks_[release.block.slot].barriers[release.number];
  const ThreadClocks released = std::exchange(barrier.pending, {});
  barrier.last_arrivals = std::exchange(barrier.arrivals, {});
  if (release.is_of_whole_block) return;  // pass_barrier does more, for less
  for (const int index : LanesOf(release.warps)) {
    const Warp& warp = release.block.warps[index];
    acquire(warp, warp.live, released);
  }
}

void HappensBefore::PhaseClock::advance_to(uint32_t present) {
  if (std::exchange(phase, present) != present) completed.join(std::exchange(pending, {}));
}

void HappensBefore::signal_phase(const Warp& warp, int lane, uint32_t address, uint32_t phase) {
  PhaseClock& mbarrier = blocks_[warp.block->slot].mbarriers[address];
  mbarrier.advance_to(phase);
  ThreadClocks released = clocks_of(warp, lane);
  released.acquired = past_of(warp, lane);
  mbarrier.pending.join(released);
}

void HappensBefore::observe_phase(const Warp& warp, Mask lanes, uint32_t address, uint32_t phase) {
  PhaseClock& mbarrier = blocks_[warp.block->slot].mbarriers[address];
  mbarrier.advance_to(phase);
  acquire(warp, lanes, mbarrier.completed);
}

Accessor HappensBefore::copier_of(const Block& block, uint32_t thread, Space space) const {
  const uint32_t floor = blocks_[block.slot].floor;
  const int width = block.warps[0].width;
  const uint32_t agent = thread + (launch_->kernel->features.uses_mbarriers ? kCopyAgent : 0);
  return {.record = {stamp_now(block), 0, static_cast<uint16_t>(agent)},
          .settled_below = space == Space::kShared ? uint64_t{block.serial} << 32 | floor
                                                   : uint64_t{first_concurrent_serial_} << 32,
          .floor = floor,
          .first_thread = agent / width * width,
          .width = width,
          .launch = launch_};
}

void HappensBefore::await_copies(const Warp& warp, int lane) {
  if (!launch_->kernel->features.uses_mbarriers) return;
  own_clocks(warp, lane)
      .acquired.join(key_of(warp.block->serial, kCopyAgent + warp.thread_of(lane)),
                     ++blocks_[warp.block->slot].now);
}

void HappensBefore::signal_phase_by_copies(const Block& block, uint32_t thread, uint32_t address,
                                           uint32_t phase) {
  BlockClock& clock = blocks_[block.slot];
  PhaseClock& mbarrier = clock.mbarriers[address];
  (mbarrier.phase == phase ? mbarrier.pending : mbarrier.completed)
      .acquired.join(key_of(block.serial, kCopyAgent + thread), ++clock.now);
}

}  // namespace warplab::sim
