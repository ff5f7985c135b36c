#include "simulator/checkers/happens_before.hpp"

#include <algorithm>

#include "simulator/checkers/access_classes.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kReleaseSequenceBytes = 256;  // roughly
constexpr size_t kBuiltInStreams = 2;            // the default one, and the host's

// Returns how many of the scopes, from the block's up, an operation of this scope reaches.
size_t scopes_within(Scope scope) { return scope == Scope::kDevice ? 2 : 1; }

}  // namespace

bool HappensBefore::covers(const VectorClock& vector_clock, const AccessRecord& record, int width) {
  if (vector_clock.empty()) return false;
  const auto covers_part = [&](uint32_t part) {
    return record.time() < vector_clock.time_of(key_of(record.serial(), part));
  };
  return covers_part(record.thread) || covers_part(kWholeBlock) ||
         covers_part(kFirstWarp + record.thread / width);
}

void HappensBefore::ThreadClocks::join(const ThreadClocks& other) {
  acquired.join(other.acquired);
  pending_from_locks.join(other.pending_from_locks);
  for (const size_t scope : {kBlockScope, kDeviceScope}) {
    pending_acquire[scope].join(other.pending_acquire[scope]);
    pending_release[scope].join(other.pending_release[scope]);
  }
}

HappensBefore::HappensBefore(const Timeline& timeline, MemoryAccount& account)
    : timeline_(timeline), charge_(account) {}

void HappensBefore::start_launch(const Launch& launch) {
  // Release sequences outlive their launch until the host has waited for it, because a kernel in
  // another stream may still acquire from them.
  const bool can_drop_sequences = launches_.empty() ||
                                  timeline_.stream_count() == kBuiltInStreams ||
                                  timeline_.host_has_waited_for(launches_.back().operation);
  launch_ = &launches_.emplace_back(launch);
  blocks_.clear();
  first_concurrent_serial_ =
      static_cast<uint32_t>(first_epoch_from(timeline_.oldest_concurrent()) >> 32);
  const Features& features = launch.kernel->features;
  needs_slow_path_ = features.syncs_warps || features.syncs_parts_of_blocks() ||
                     tracks_release_sequences() || first_concurrent_serial_ != launch.first_serial;
  if (can_drop_sequences && first_concurrent_serial_ == launch.first_serial) {
    charge_.remove(release_sequences_.size() * kReleaseSequenceBytes);
    release_sequences_.clear();
  }
}

void HappensBefore::skip_blocks() {
  if (launch_->kernel->features.orders_by_atomics)
    assumed_ordered_below_ = launch_->first_serial + launch_->grid.count();
}

void HappensBefore::start_block(const Block& block) {
  if (blocks_.size() <= block.slot) blocks_.resize(block.slot + 1);
  BlockClock& clock = blocks_[block.slot];
  clock.now = clock.barrier_time = 0;
  clock.warps.assign(block.warps.size(), {});
  clock.common = {};
  clock.threads.clear();
  clock.barriers.clear();
  clock.mbarriers.clear();
  if (!clock.swapped.empty()) clock.swapped = {};
}

void HappensBefore::pass_barrier(const Block& block) {
  BlockClock& clock = blocks_[block.slot];
  clock.barrier_time = ++clock.now;
  for (size_t i = 0; i < clock.threads.size(); ++i) {
    if (i == 0 || clock.threads[i] != clock.threads[i - 1]) clock.common.join(clock.threads[i]);
  }
  clock.threads.clear();
}

void HappensBefore::sync_lanes(const Warp& warp, Mask lanes) {
  BlockClock& clock = blocks_[warp.block->slot];
  WarpClock& warp_clock = clock.warps[warp.index];
  ++clock.now;
  if (lanes == warp.lanes) {
    warp_clock.syncwarp_time = clock.now;
  } else {
    const auto width = static_cast<size_t>(warp.width);
    warp_clock.lane_clocks.resize(width * width);
    std::array<uint32_t, kMaxLanes> joined_times = {};
    for (const int lane : LanesOf(lanes)) {
      const uint32_t* own = &warp_clock.lane_clocks[lane * width];
      for (size_t other = 0; other < width; ++other)
        joined_times[other] = std::max(joined_times[other], own[other]);
    }
    for (const int lane : LanesOf(lanes)) joined_times[lane] = clock.now;
    for (const int lane : LanesOf(lanes))
      std::copy_n(joined_times.begin(), width, &warp_clock.lane_clocks[lane * width]);
  }

  if (clock.threads.empty()) return;
  ThreadClocks joined;
  for (const int lane : LanesOf(lanes)) joined.join(own_clocks(warp, lane));
  for (const int lane : LanesOf(lanes)) own_clocks(warp, lane) = joined;
}

HappensBefore::ThreadClocks& HappensBefore::own_clocks(const Warp& warp, int lane) {
  BlockClock& clock = blocks_[warp.block->slot];
  if (clock.threads.empty()) clock.threads.assign(launches_.back().block.count(), clock.common);
  return clock.threads[warp.thread_of(lane)];
}

const HappensBefore::ThreadClocks& HappensBefore::clocks_of(const Warp& warp, int lane) const {
  const BlockClock& clock = blocks_[warp.block->slot];
  return clock.threads.empty() ? clock.common : clock.threads[warp.thread_of(lane)];
}

// Returns the thread's full vector clock, for a release. It ticks the block's clock, so that the
// thread's later accesses are not covered.
VectorClock HappensBefore::release_clock_of(const Warp& warp, int lane) {
  BlockClock& clock = blocks_[warp.block->slot];
  const WarpClock& warp_clock = clock.warps[warp.index];
  const uint32_t serial = warp.block->serial;
  VectorClock released;
  released.join(key_of(serial, warp.thread_of(lane)), ++clock.now);
  released.join(key_of(serial, kWholeBlock), clock.barrier_time);
  if (warp_clock.syncwarp_time > clock.barrier_time)
    released.join(key_of(serial, kFirstWarp + warp.index), warp_clock.syncwarp_time);
  if (!warp_clock.lane_clocks.empty()) {
    for (const int other : LanesOf(warp.lanes)) {
      const uint32_t time = warp_clock.lane_clocks[lane * warp.width + other];
      if (time > clock.barrier_time) released.join(key_of(serial, warp.thread_of(other)), time);
    }
  }
  released.join(clocks_of(warp, lane).acquired);
  return released;
}

void HappensBefore::fence(const Warp& warp, Mask lanes, const Ordering& ordering) {
  const size_t scopes = scopes_within(ordering.scope);
  for (const int lane : LanesOf(lanes)) {
    ThreadClocks& thread = own_clocks(warp, lane);
    for (size_t scope = 0; ordering.acquire && scope < scopes; ++scope)
      thread.acquired.join(thread.pending_acquire[scope]);
    if (!ordering.release) continue;
    const VectorClock released = release_clock_of(warp, lane);
    for (size_t scope = 0; scope < scopes; ++scope) thread.pending_release[scope].join(released);
  }
}

// Every block sees shared memory at the same addresses, so the key of a shared word also holds the
// serial number of the block.
uint64_t HappensBefore::sequence_key(const Access& access, int lane) {
  const uint64_t address = access.region.address + access.offset(lane);
  if (access.region.space != Space::kShared) return address;
  return uint64_t{1} << 63 | uint64_t{access.step.warp.block->serial} << 31 | address;
}

uint64_t HappensBefore::swap_key(const Access& access, int lane) {
  return scramble(sequence_key(access, lane)) + access.step.warp.thread_of(lane);
}

void HappensBefore::acquire_from_sequence(const Access& access, int lane) {
  const Warp& warp = access.step.warp;
  if (is_swap(access.instruction)) blocks_[warp.block->slot].swapped.insert(swap_key(access, lane));
  const auto sequence = release_sequences_.find(sequence_key(access, lane));
  if (sequence == release_sequences_.end()) return;
  const Ordering& ordering = access.instruction.ordering;
  ThreadClocks& thread = own_clocks(warp, lane);
  const auto take_in = [&](const VectorClock& released, size_t scope) {
    (ordering.acquire ? thread.acquired : thread.pending_acquire[scope]).join(released);
    if (!ordering.acquire && sequence->second.is_lock) thread.pending_from_locks.join(released);
  };
  const auto same_block = sequence->second.for_block.find(warp.block->serial);
  if (same_block != sequence->second.for_block.end()) take_in(same_block->second, kBlockScope);
  if (ordering.scope == Scope::kDevice) take_in(sequence->second.for_device, kDeviceScope);
}

void HappensBefore::release_to_sequence(const Access& access, int lane) {
  if (access.instruction.op == Op::kStore) end_sequence(access, lane);
  const Warp& warp = access.step.warp;
  const Ordering& ordering = access.instruction.ordering;
  std::array<VectorClock, 2> released = clocks_of(warp, lane).pending_release;
  if (ordering.release) released.fill(release_clock_of(warp, lane));
  if (released[kBlockScope].empty()) return;

  const auto [sequence, added] = release_sequences_.try_emplace(sequence_key(access, lane));
  if (added) charge_.add(kReleaseSequenceBytes);
  if (!observes(access) && blocks_[warp.block->slot].swapped.contains(swap_key(access, lane)))
    sequence->second.is_lock = true;
  sequence->second.for_block[warp.block->serial].join(released[kBlockScope]);
  if (ordering.scope == Scope::kDevice) sequence->second.for_device.join(released[kDeviceScope]);
}

void HappensBefore::end_sequence(const Access& access, int lane) {
  if (!release_sequences_.empty())
    charge_.remove(release_sequences_.erase(sequence_key(access, lane)) * kReleaseSequenceBytes);
}

Order HappensBefore::order_of(const AccessRecord& earlier, const Warp& warp, int lane) const {
  if (earlier.serial() == warp.block->serial) {
    const uint32_t earlier_lane = earlier.thread - warp.thread_of(0);
    const std::vector<uint32_t>& times = blocks_[warp.block->slot].warps[warp.index].lane_clocks;
    if (earlier_lane < static_cast<uint32_t>(warp.width) && !times.empty() &&
        earlier.time() < times[lane * warp.width + earlier_lane]) {
      return Order::kOrdered;
    }
  } else if (earlier.serial() < assumed_ordered_below_ ||
             (earlier.serial() < launch_->first_serial &&
              timeline_.precedes_current(launch_of(earlier).operation))) {
    return Order::kOrdered;
  }

  const ThreadClocks& thread = clocks_of(warp, lane);
  if (covers(thread.acquired, earlier, warp.width)) return Order::kOrdered;
  if (covers(thread.pending_from_locks, earlier, warp.width)) return Order::kUnfencedLock;
  const bool lacks_fence = covers(thread.pending_acquire[kBlockScope], earlier, warp.width) ||
                           covers(thread.pending_acquire[kDeviceScope], earlier, warp.width);
  return lacks_fence ? Order::kUnfenced : Order::kUnordered;
}

uint64_t HappensBefore::first_epoch_from(uint32_t operation) const {
  const auto first = std::ranges::lower_bound(launches_, operation, {}, &Launch::operation);
  return first == launches_.end() ? UINT64_MAX : epoch_of(first->first_serial, 0);
}

const Launch& HappensBefore::launch_of(const AccessRecord& record) const {
  return *std::prev(
      std::upper_bound(launches_.begin(), launches_.end(), record.serial(),
                       [](uint32_t serial, const Launch& a) { return serial < a.first_serial; }));
}

}  // namespace warplab::sim
