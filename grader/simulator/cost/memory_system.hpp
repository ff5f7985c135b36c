// L1, L2 and device memory, as they serve one multiprocessor while the others do the same as it.
#pragma once

#include <span>

#include "simulator/cost/profile.hpp"
#include "simulator/cost/recording.hpp"
#include "simulator/cost/units.hpp"

namespace warplab::sim {

// What a replay cannot see for itself: other multiprocessors, and earlier launches.
struct Surroundings {
  struct Buffer {
    // The parts of a block's first accesses that go to device memory. Other blocks and earlier
    // launches have dealt with the rest.
    double load_misses;
    double store_misses;
    double absent;  // the chance that L2 does not hold a line that is chosen at random
    // 1 if the launch leaves half of the buffer or more alone, and 0 if it uses all.
    double load_sparsity;
    double store_sparsity;
  };

  double multiprocessors;  // that are as busy as this one
  double l1_bytes;         // that shared memory leaves
  std::vector<Buffer> buffers;
  double queue_cycles = 0;  // that a load waits in device memory's queues, on average
};

// A warp's access to global memory.
struct GlobalAccess {
  const Event& event;
  std::span<const LineAccess> lines;
  uint32_t block;  // among those that the replay has started
  LineTime& time;
};

class MemorySystem {
 public:
  MemorySystem(const CardProfile& profile, const Surroundings& surroundings,
               std::span<const AtomicSharing> atomics);

  // Each takes the cycle at which the access leaves the load/store unit.
  double load(const GlobalAccess& access, double now);    // returns when its result is there
  double atomic(const GlobalAccess& access, double now);  // likewise
  // If the warp has done little else since its last store, `bursts` counts the warps that are
  // likely to be storing at the same time, itself included. Otherwise it is 0.
  void store(const GlobalAccess& access, double now, size_t bursts);
  void store_local(uint32_t words, LineTime& time, double now);

  // What even a hit in L2 waits behind the accesses to device memory.
  double l2_wait() const { return profile_.l2_queue_share * surroundings_.queue_cycles; }

  // When all that has been sent to L2 is on its way, and when it has all been served.
  double sent_at() const { return to_l2_.free_at(); }
  double idle_at() const { return std::max({sent_at(), slices_.free_at(), sectors_.free_at()}); }

  // Of device memory. Bytes are those of plain reads or writes that would take as long.
  double bytes_read() const { return bytes_read_; }
  double bytes_written() const { return bytes_written_; }

 private:
  // A line's age is the number of lines that have entered a cache since it was last used.
  struct Entry {
    uint64_t key = 0;
    double arrival = 0;  // in L1
    double stored = 0;   // when its latest store left for L2
    uint32_t l1_stamp = 0;
    uint32_t l2_stamp = 0;
    uint8_t in_l1 = 0;  // sectors
    uint8_t in_l2 = 0;
    uint8_t written = 0;
    uint8_t last_written = 0;
    bool was_evicted = false;  // from L2
  };

  Entry& entry_for(const GlobalAccess& access, const LineAccess& line);
  void visit_l1(Entry& entry);
  void visit_l2(Entry& entry);
  double send(LineTime& time, double now, double cycles);
  double store_cycles(const GlobalAccess& access, const LineAccess& line, const Entry& entry) const;
  double isolation_of(const GlobalAccess& access, const Entry& entry, double sparsity) const;
  double queue_in_l2(const GlobalAccess& access, const LineAccess& line, double sent, double turn);
  double integer_turn() const {
    return profile_.integer_atomic_seconds * profile_.cycles_per_second;
  }
  double memory_bytes(uint32_t sectors, double isolation) const;

  const CardProfile& profile_;
  const Surroundings& surroundings_;
  std::span<const AtomicSharing> atomics_;
  double crowding_;      // what the ways to and from L2 take, compared with a full card
  double reply_cycles_;  // for a sector
  double l1_lines_;
  double l2_lines_;  // this multiprocessor's share

  std::vector<Entry> entries_;
  uint32_t l1_clock_ = 0;
  uint32_t l2_clock_ = 0;
  Queue to_l2_;
  Queue from_l2_;
  Queue slices_;  // for atomics, as is the next
  Queue sectors_;
  double bytes_read_ = 0;
  double bytes_written_ = 0;
};

}  // namespace warplab::sim
