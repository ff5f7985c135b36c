// The part of HappensBefore for numbered barriers, mbarriers and asynchronous copies. These may
// involve only some of a block's threads, so they pass vector clocks on. For __syncthreads(),
// it is enough to record the block's time.
#include "simulator/checkers/happens_before.hpp"

namespace warplab::sim {

void HappensBefore::acquire(const Warp& warp, Mask lanes, const ThreadClocks& released) {
  // Neighbouring lanes usually have the same clocks, so the result of the last join is reused.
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

  ThreadClocks joined;
  for (const int lane : LanesOf(warp.live)) joined.join(clocks_of(warp, lane));
  joined.acquired.join(key_of(serial, kWholeBlock), clock.barrier_time);
  const AccessRecord own{current_epoch(*warp.block), warp.paths[0].site(),
                         static_cast<uint16_t>(warp.thread_of(0))};
  joined.acquired.join(key_of(serial, kFirstWarp + warp.index), ++clock.now);
  barrier.pending.join(joined);

  std::optional<Site> unordered;
  for (const AccessRecord& earlier : barrier.last_arrivals) {
    if (!covers(joined.acquired, earlier, warp.width)) unordered = earlier.site;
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
  if (release.is_of_whole_block) return;  // pass_barrier follows, and orders it all more cheaply
  for (const int index : LanesOf(release.warps)) {
    const Warp& warp = release.block.warps[index];
    acquire(warp, warp.live, released);
  }
}

void HappensBefore::PhaseClock::advance_to(uint32_t current_phase) {
  if (std::exchange(phase, current_phase) != current_phase)
    completed.join(std::exchange(pending, {}));
}

void HappensBefore::signal_phase(const Warp& warp, int lane, uint32_t address, uint32_t phase) {
  PhaseClock& mbarrier = blocks_[warp.block->slot].mbarriers[address];
  mbarrier.advance_to(phase);
  ThreadClocks released = clocks_of(warp, lane);
  released.acquired = release_clock_of(warp, lane);
  mbarrier.pending.join(released);
}

void HappensBefore::observe_phase(const Warp& warp, Mask lanes, uint32_t address, uint32_t phase) {
  PhaseClock& mbarrier = blocks_[warp.block->slot].mbarriers[address];
  mbarrier.advance_to(phase);
  acquire(warp, lanes, mbarrier.completed);
}

Accessor HappensBefore::copy_accessor_of(const Block& block, uint32_t thread, Space space) const {
  const uint32_t barrier_time = blocks_[block.slot].barrier_time;
  const int width = block.warps[0].width;
  const uint32_t copy_thread =
      thread + (launch_->kernel->features.uses_mbarriers ? kCopyThreadOffset : 0);
  return {.record = {current_epoch(block), 0, static_cast<uint16_t>(copy_thread)},
          .ordered_below = space == Space::kShared ? epoch_of(block.serial, barrier_time)
                                                   : epoch_of(first_concurrent_serial_, 0),
          .barrier_time = barrier_time,
          .first_thread = copy_thread / width * width,
          .width = width,
          .launch = launch_};
}

void HappensBefore::await_copies(const Warp& warp, int lane) {
  if (!launch_->kernel->features.uses_mbarriers) return;
  own_clocks(warp, lane)
      .acquired.join(key_of(warp.block->serial, kCopyThreadOffset + warp.thread_of(lane)),
                     ++blocks_[warp.block->slot].now);
}

void HappensBefore::signal_phase_by_copies(const Block& block, uint32_t thread, uint32_t address,
                                           uint32_t phase) {
  BlockClock& clock = blocks_[block.slot];
  PhaseClock& mbarrier = clock.mbarriers[address];
  (mbarrier.phase == phase ? mbarrier.pending : mbarrier.completed)
      .acquired.join(key_of(block.serial, kCopyThreadOffset + thread), ++clock.now);
}

}  // namespace warplab::sim
