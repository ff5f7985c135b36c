// The happens-before relation: whether an earlier access is ordered before a thread's current one.
//
// As in FastTrack, an access is stamped with an epoch rather than a vector clock. But a launch has
// millions of threads, so a whole block shares one scalar clock, which ticks whenever any of its
// threads synchronises. An epoch is a block's serial number and a time on that clock.
//
// __syncthreads() and a full __syncwarp() only save the current time: an access of that block or
// warp with an earlier time is ordered. Vector clocks are made only in kernels that use partial
// masks, fences, acquire and release, or barriers for part of a block.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "simulator/checkers/vector_clock.hpp"
#include "simulator/exec/machine.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

// The strongest kind of atomic that has read the value which an atomic write left.
enum class ObservedBy : uint8_t { kNobody, kLoad, kUpdate };

// In a kernel with mbarriers, other threads can wait for a thread's asynchronous copies without
// waiting for the thread. The copies then count as a separate thread, whose number is the real
// thread's plus this.
constexpr uint16_t kCopyThreadOffset = 1024;

// Serial numbers rise from launch to launch, so epochs also sort by launch. Zero is no access.
constexpr uint64_t epoch_of(uint32_t serial, uint32_t time) {
  return uint64_t{serial} << 32 | time;
}

// One access by one thread, as shadow memory stores it. ThreadSanitizer calls this a shadow word.
struct AccessRecord {
  uint64_t epoch = 0;  // see epoch_of
  Site site = 0;
  uint16_t thread = 0;
  uint8_t others = 0;  // an AccessSet::Others, in a cell's newest record
  ObservedBy observed_by = ObservedBy::kNobody;

  uint32_t serial() const { return static_cast<uint32_t>(epoch >> 32); }
  uint32_t time() const { return static_cast<uint32_t>(epoch); }
};

// Whether an earlier access happens before the current one.
enum class Order : uint8_t {
  kOrdered,
  kUnfenced,      // it would be ordered if the thread that read the flag had then fenced
  kUnfencedLock,  // the same, where the flag is a lock that the thread has taken
  kUnordered,
};

// How far apart the threads of two accesses are.
enum class Distance : uint8_t { kWarp, kBlock, kLaunch, kOtherLaunch };

class HappensBefore;

// The thread that makes the current access, with the clock values that the fast path needs.
struct Accessor {
  AccessRecord record;
  // Every epoch below this one happens before all that the block does from now on.
  uint64_t ordered_below = 0;
  uint32_t barrier_time = 0;   // the block's time at its last barrier
  uint32_t syncwarp_time = 0;  // its time at the last __syncwarp() of the whole warp
  uint32_t first_thread = 0;   // of the warp
  int width = 32;
  const Launch* launch = nullptr;
  const HappensBefore* order = nullptr;  // the slow path; null if the kernel does not need it
  const Warp* warp = nullptr;

  // The fast path, which knows of stream order, program order, barriers and full __syncwarp().
  // False means only that none of those orders the access.
  bool trivially_follows(const AccessRecord& earlier) const {
    if (earlier.epoch < ordered_below) return true;
    return earlier.serial() == record.serial() &&
           (earlier.thread == record.thread || earlier.time() < barrier_time ||
            (earlier.time() < syncwarp_time && is_in_warp(earlier)));
  }
  Order order_of(const AccessRecord& earlier) const;

  Distance distance_to(const AccessRecord& earlier) const {
    if (earlier.serial() < launch->first_serial) return Distance::kOtherLaunch;
    if (earlier.serial() != record.serial()) return Distance::kLaunch;
    return is_in_warp(earlier) ? Distance::kWarp : Distance::kBlock;
  }

  // Whether the kernel has synchronisation that could order the access of one thread but not that
  // of another at this distance. If not, shadow memory need not keep a record for each.
  bool can_order_separately(Distance distance) const {
    const Features& features = launch->kernel->features;
    return features.orders_by_atomics || distance == Distance::kOtherLaunch ||
           (distance == Distance::kWarp && features.syncs_warps) ||
           (distance <= Distance::kBlock && features.syncs_parts_of_blocks());
  }

  bool is_in_warp(const AccessRecord& earlier) const {
    return earlier.thread - first_thread < static_cast<uint32_t>(width);
  }
};

class HappensBefore {
 public:
  HappensBefore(const Timeline& timeline, MemoryAccount& account);

  void start_launch(const Launch& launch);
  // Call this when some blocks will run unchecked. Those may pass order on unseen, so from then on
  // any two blocks of a launch with fences are assumed to be ordered.
  void skip_blocks();
  void start_block(const Block& block);
  void pass_barrier(const Block& block);
  void sync_lanes(const Warp& warp, Mask lanes);
  void fence(const Warp& warp, Mask lanes, const Ordering& ordering);

  // Numbered barriers. Each arrival must happen after all the arrivals of the barrier's previous
  // use. If it does not, `arrive` returns the site of one of those.
  std::optional<Site> arrive(const Arrival& arrival);
  void release(const Release& release);

  // Mbarriers, identified by address. An arrival releases into the current phase. A wait that finds
  // the mbarrier in `phase` acquires all the earlier phases.
  void signal_phase(const Warp& warp, int lane, uint32_t address, uint32_t phase);
  void observe_phase(const Warp& warp, Mask lanes, uint32_t address, uint32_t phase);

  // Asynchronous copies. `copy_accessor_of` describes a copy that completes now. The other two
  // order a thread's completed copies before its next step, and before the end of an mbarrier's
  // phase.
  Accessor copy_accessor_of(const Block& block, uint32_t thread, Space space) const;
  void await_copies(const Warp& warp, int lane);
  void signal_phase_by_copies(const Block& block, uint32_t thread, uint32_t address,
                              uint32_t phase);

  // Release sequences, as in C++, with one for each address. An atomic read acquires from it, a
  // read-modify-write extends it, an atomic store restarts it, and a plain store ends it. The calls
  // can be left out unless `tracks_release_sequences`.
  bool tracks_release_sequences() const {
    return launch_->kernel->features.orders_by_atomics || !release_sequences_.empty();
  }
  void acquire_from_sequence(const Access& access, int lane);
  void release_to_sequence(const Access& access, int lane);
  void end_sequence(const Access& access, int lane);

  // Describes the warp's lane 0. The other lanes differ only in `record.thread`.
  Accessor accessor_of(const Access& access) const {
    const Warp& warp = access.step.warp;
    const BlockClock& clock = blocks_[warp.block->slot];
    const uint32_t serial = warp.block->serial;
    const uint32_t thread = warp.thread_of(0);
    return {.record = {epoch_of(serial, clock.now), access.site(), static_cast<uint16_t>(thread)},
            .ordered_below = access.region.space == Space::kShared
                                 ? epoch_of(serial, clock.barrier_time)
                                 : epoch_of(first_concurrent_serial_, 0),
            .barrier_time = clock.barrier_time,
            .syncwarp_time = clock.warps[warp.index].syncwarp_time,
            .first_thread = thread,
            .width = warp.width,
            .launch = launch_,
            .order = needs_slow_path_ ? this : nullptr,
            .warp = &warp};
  }
  uint64_t current_epoch(const Block& block) const {
    return epoch_of(block.serial, blocks_[block.slot].now);
  }

  // The slow path, for an access that Accessor::trivially_follows could not order.
  Order order_of(const AccessRecord& earlier, const Warp& warp, int lane) const;

  // A lower bound on the epochs of all launches from this operation of the timeline on.
  uint64_t first_epoch_from(uint32_t operation) const;
  const Launch& launch_of(const AccessRecord& record) const;

 private:
  // The indices of arrays that have a clock for each scope.
  static constexpr size_t kBlockScope = 0;
  static constexpr size_t kDeviceScope = 1;

  // A relaxed atomic synchronises only together with a fence. A pending clock has met one of the
  // two, and waits for the other.
  struct ThreadClocks {
    VectorClock acquired;                        // what happens before the thread's next step
    std::array<VectorClock, 2> pending_acquire;  // read by atomics; the next fence acquires it
    std::array<VectorClock, 2> pending_release;  // saved by a fence; atomic writes publish it
    VectorClock pending_from_locks;  // the part of `pending_acquire` that came from locks

    void join(const ThreadClocks& other);
    bool operator==(const ThreadClocks&) const = default;
  };

  struct BarrierClock {
    ThreadClocks pending;  // joined over `arrivals`
    std::vector<AccessRecord> arrivals;
    std::vector<AccessRecord> last_arrivals;  // of the barrier's previous use
  };

  struct PhaseClock {
    uint32_t phase = 0;
    ThreadClocks pending;
    ThreadClocks completed;

    void advance_to(uint32_t current_phase);
  };

  struct WarpClock {
    uint32_t syncwarp_time = 0;
    // A dense vector clock for each lane, indexed by lane * width + other lane. It stays empty
    // until a __syncwarp() has a partial mask.
    std::vector<uint32_t> lane_clocks;
  };

  struct BlockClock {
    uint32_t now = 0;
    uint32_t barrier_time = 0;
    std::vector<WarpClock> warps;
    ThreadClocks common;
    std::vector<ThreadClocks> threads;          // empty while every thread's clocks equal `common`
    std::map<uint32_t, BarrierClock> barriers;  // by number
    std::map<uint32_t, PhaseClock> mbarriers;   // by address
    std::unordered_set<uint64_t> swapped;  // which threads have swapped which words; see swap_key
  };

  struct ReleaseSequence {
    VectorClock for_device;
    std::map<uint32_t, VectorClock> for_block;  // by serial number
    bool is_lock = false;  // a thread that took the word by a swap has released it
  };

  // A key of a VectorClock is a block's serial number and a part of that block: a thread, a
  // thread's copies, a warp, or the whole block. One entry for a warp or a block saves one for each
  // thread.
  static constexpr uint32_t kFirstWarp = 2048;
  static constexpr uint32_t kWholeBlock = 4095;
  static uint64_t key_of(uint32_t serial, uint32_t part) { return uint64_t{serial} << 12 | part; }
  static bool covers(const VectorClock& vector_clock, const AccessRecord& record, int width);

  static uint64_t swap_key(const Access& access, int lane);
  void acquire(const Warp& warp, Mask lanes, const ThreadClocks& released);
  static uint64_t sequence_key(const Access& access, int lane);
  ThreadClocks& own_clocks(const Warp& warp, int lane);
  const ThreadClocks& clocks_of(const Warp& warp, int lane) const;
  VectorClock release_clock_of(const Warp& warp, int lane);

  const Timeline& timeline_;
  Charge charge_;
  std::deque<Launch> launches_;
  const Launch* launch_ = nullptr;
  bool needs_slow_path_ = false;
  uint64_t assumed_ordered_below_ = 0;    // a block's serial number; see skip_blocks
  uint32_t first_concurrent_serial_ = 0;  // every earlier block happens before this launch
  std::vector<BlockClock> blocks_;        // by slot
  std::unordered_map<uint64_t, ReleaseSequence> release_sequences_;
};

inline Order Accessor::order_of(const AccessRecord& earlier) const {
  if (trivially_follows(earlier)) return Order::kOrdered;
  if (order == nullptr) return Order::kUnordered;
  return order->order_of(earlier, *warp, static_cast<int>(record.thread - first_thread));
}

}  // namespace warplab::sim
