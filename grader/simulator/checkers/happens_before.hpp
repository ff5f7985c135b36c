// Whether an earlier access is ordered before what a thread does now.
//
// Each block has a clock that ticks at its synchronisation, and an access is stamped with its block
// and that time. Barriers and __syncwarp then only raise a floor; vector clocks appear only where a
// kernel uses partial masks, fences, or barriers for part of a block.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "simulator/checkers/vector_clock.hpp"
#include "simulator/exec/machine.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

// What kind of later atomic has used the value that an atomic write left.
enum class Seen : uint8_t { kByNobody, kByLoad, kByUpdate };

// A thread's asynchronous copies are an agent of their own, with this added to its number, in a
// kernel where other threads can wait for them.
constexpr uint16_t kCopyAgent = 1024;

struct AccessRecord {
  uint64_t stamp = 0;  // the block's serial number, then its time
  Site site = 0;
  uint16_t thread = 0;
  uint8_t others = 0;  // for AccessSet
  Seen seen = Seen::kByNobody;

  uint32_t serial() const { return static_cast<uint32_t>(stamp >> 32); }
  uint32_t time() const { return static_cast<uint32_t>(stamp); }
};

enum class Order : uint8_t {
  kOrdered,
  kUnfenced,      // it would be, had the reader a fence too
  kUnfencedLock,  // the same, where the reader has taken a lock
  kUnordered,
};

// How far apart the threads of two accesses are.
enum class Distance : uint8_t { kWarp, kBlock, kLaunch, kOtherLaunch };

class HappensBefore;

// The thread that makes a new access, and what most often orders earlier ones before it.
struct Accessor {
  AccessRecord record;
  uint64_t settled_below = 0;  // stamps below this are ordered before all that the block does
  uint32_t floor = 0;          // the block's time at its last barrier
  uint32_t warp_floor = 0;     // and at the last __syncwarp of the whole warp
  uint32_t first_thread = 0;   // of the warp
  int width = 32;
  const Launch* launch = nullptr;
  const HappensBefore* order = nullptr;  // for the rest; null if nothing else can order
  const Warp* warp = nullptr;

  bool plainly_follows(const AccessRecord& earlier) const {
    if (earlier.stamp < settled_below) return true;
    return earlier.serial() == record.serial() &&
           (earlier.thread == record.thread || earlier.time() < floor ||
            (earlier.time() < warp_floor && is_in_warp(earlier)));
  }
  Order order_of(const AccessRecord& earlier) const;

  Distance distance_to(const AccessRecord& earlier) const {
    if (earlier.serial() < launch->first_serial) return Distance::kOtherLaunch;
    if (earlier.serial() != record.serial()) return Distance::kLaunch;
    return is_in_warp(earlier) ? Distance::kWarp : Distance::kBlock;
  }

  // Whether this kernel can order one thread's access but not that of another so far away.
  bool tells_apart(Distance distance) const {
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
  // Blocks that go unseen may order others, so after this no order between blocks is ruled out.
  void skip_blocks();
  void start_block(const Block& block);
  void pass_barrier(const Block& block);
  void sync_lanes(const Warp& warp, Mask lanes);
  void fence(const Warp& warp, Mask lanes, const Ordering& ordering);

  // Numbered barriers. An arrival must follow all those of the barrier's last use; if it does not,
  // `arrive` yields the site of one.
  std::optional<Site> arrive(const Arrival& arrival);
  void release(const Release& release);

  // Mbarriers, each known by its address. An arrival adds to its phase, and a wait that finds the
  // mbarrier in `phase` follows all the earlier ones.
  void signal_phase(const Warp& warp, int lane, uint32_t address, uint32_t phase);
  void observe_phase(const Warp& warp, Mask lanes, uint32_t address, uint32_t phase);

  // For asynchronous copies that end now. What has ended so far then precedes the thread's next
  // step, or the end of an mbarrier's phase.
  Accessor copier_of(const Block& block, uint32_t thread, Space space) const;
  void await_copies(const Warp& warp, int lane);
  void signal_phase_by_copies(const Block& block, uint32_t thread, uint32_t address,
                              uint32_t phase);

  Site last_barrier(const Block& block) const { return blocks_[block.slot].last_barrier; }

  // An atomic read joins the release sequence at its address, an atomic write extends or restarts
  // it, and any other write ends it. None of that matters unless `tracks_release_sequences`.
  bool tracks_release_sequences() const {
    return launch_->kernel->features.orders_by_atomics || !release_sequences_.empty();
  }
  void acquire_from_sequence(const Access& access, int lane);
  void release_to_sequence(const Access& access, int lane);
  void end_sequence(const Access& access, int lane);

  // For the warp's lane 0.
  Accessor accessor_of(const Access& access) const {
    const Warp& warp = access.step.warp;
    const BlockClock& clock = blocks_[warp.block->slot];
    const uint64_t block = uint64_t{warp.block->serial} << 32;
    const uint32_t thread = warp.thread_of(0);
    return {.record = {block | clock.now, access.site(), static_cast<uint16_t>(thread)},
            .settled_below = access.region.space == Space::kShared
                                 ? block | clock.floor
                                 : uint64_t{first_concurrent_serial_} << 32,
            .floor = clock.floor,
            .warp_floor = clock.warps[warp.index].floor,
            .first_thread = thread,
            .width = warp.width,
            .launch = launch_,
            .order = has_other_orders_ ? this : nullptr,
            .warp = &warp};
  }
  uint64_t stamp_now(const Block& block) const {
    return uint64_t{block.serial} << 32 | blocks_[block.slot].now;
  }

  // For what does not plainly follow.
  Order order_of(const AccessRecord& earlier, const Warp& warp, int lane) const;

  // No access of the launches from this operation on has a lower stamp.
  uint64_t first_stamp_from(uint32_t operation) const;
  const Launch& launch_of(const AccessRecord& record) const;

 private:
  // Index 0 is for the block's scope, 1 for the device's.
  struct ThreadClocks {
    VectorClock acquired;
    std::array<VectorClock, 2> seen;      // read from release sequences, and awaiting a fence
    std::array<VectorClock, 2> released;  // as of the last fence, and awaiting an atomic write
    VectorClock seen_at_locks;            // the part of `seen` that came from taking a lock

    void join(const ThreadClocks& other);
    bool operator==(const ThreadClocks&) const = default;
  };

  struct BarrierClock {
    ThreadClocks pending;
    std::vector<AccessRecord> arrivals;
    std::vector<AccessRecord> last_arrivals;
  };

  struct PhaseClock {
    uint32_t phase = 0;
    ThreadClocks pending;
    ThreadClocks completed;

    void advance_to(uint32_t present);
  };

  struct WarpClock {
    uint32_t floor = 0;
    std::vector<uint32_t> lane_floors;  // [knower][known]; empty until a mask is partial
  };

  struct BlockClock {
    uint32_t now = 0;
    uint32_t floor = 0;
    std::vector<WarpClock> warps;
    ThreadClocks common;
    std::vector<ThreadClocks> threads;  // empty while all know only `common`
    Site last_barrier = kNowhere;
    std::map<uint32_t, BarrierClock> barriers;  // by number
    std::map<uint32_t, PhaseClock> mbarriers;   // by address
    std::unordered_set<uint64_t> swapped;       // by swap_key
  };

  struct ReleaseSequence {
    VectorClock for_device;
    std::map<uint32_t, VectorClock> for_block;
    bool is_lock = false;  // a thread that took the word by a swap has released it
  };

  // Keys of VectorClock: a block's serial number, then one of its threads or their copy agents, one
  // of its warps, or all of it.
  static constexpr uint32_t kFirstWarp = 2048;
  static constexpr uint32_t kWholeBlock = 4095;
  static uint64_t key_of(uint32_t serial, uint32_t part) { return uint64_t{serial} << 12 | part; }
  static bool covers(const VectorClock& vector_clock, const AccessRecord& record, int width);

  static uint64_t swap_key(const Access& access, int lane);
  void acquire(const Warp& warp, Mask lanes, const ThreadClocks& released);
  static uint64_t sequence_key(const Access& access, int lane);
  ThreadClocks& own_clocks(const Warp& warp, int lane);
  const ThreadClocks& clocks_of(const Warp& warp, int lane) const;
  VectorClock past_of(const Warp& warp, int lane);

  const Timeline& timeline_;
  Charge charge_;
  std::deque<Launch> launches_;
  const Launch* launch_ = nullptr;
  bool has_other_orders_ = false;
  uint64_t unknowable_below_ = 0;  // serial numbers of blocks whose order cannot be told
  uint32_t first_concurrent_serial_ = 0;
  std::vector<BlockClock> blocks_;
  std::unordered_map<uint64_t, ReleaseSequence> release_sequences_;
};

inline Order Accessor::order_of(const AccessRecord& earlier) const {
  if (plainly_follows(earlier)) return Order::kOrdered;
  if (order == nullptr) return Order::kUnordered;
  return order->order_of(earlier, *warp, static_cast<int>(record.thread - first_thread));
}

}  // namespace warplab::sim
