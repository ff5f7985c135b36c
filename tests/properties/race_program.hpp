// Generates small random programs that may or may not have a race.
//
// A few threads of each block, the actors, access memory, and the rest only pass the barriers. Each
// atomic write of a flag sets a bit of its own, and each atomic read logs what it saw, so the log
// tells which write each read saw.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warplab::races {

// Shared and global memory each have this much data, and then the flags.
constexpr uint32_t kDataBytes = 32;
constexpr uint32_t kMemoryBytes = kDataBytes + 16;

// Every word that an asynchronous copy brings has this value, and no store has.
constexpr uint32_t kCopiedValue = 0x7f7f7f7f;

struct Thread {
  uint32_t block = 0;
  uint32_t index = 0;

  bool operator==(const Thread&) const = default;
};

// One thread's share of a step.
struct Part {
  Thread thread;
  uint32_t offset = 0;
  uint32_t value = 0;     // a plain store repeats it in every word
  uint32_t log_slot = 0;  // of an atomic read
};

struct Step {
  enum Action : uint8_t {
    kLoad,
    kStore,
    kCopy,  // asynchronous, into shared memory
    kAtomicLoad,
    kAwait,  // atomic loads, until one sees the bit `value`
    kAtomicStore,
    kUpdate,       // a read-modify-write
    kBlindUpdate,  // one whose result is unused
    kFence,
    kSyncLanes,  // among `parts`, which lie in one warp
    kSyncWarps,  // in every warp, with a full mask
    kBarrier,
    kNumberedBarrier,  // in every block
    kCommit,
    kWaitForCopies,  // until `number` groups are left
    kArrive,         // at the mbarrier `number`, which awaits just these threads
    kArriveByCopies,
    kAwaitPhase,
  };

  Action action = kLoad;
  std::vector<Part> parts = {};
  bool shared = false;
  uint32_t bytes = 4;
  bool block_scope = false;
  bool acquires = false;
  bool releases = false;
  uint32_t number = 0;
  uint32_t arriving_warps = 0;  // of a numbered barrier, with a bit for each
  uint32_t waiting_warps = 0;

  bool accesses() const { return action <= kBlindUpdate; }
  bool is_atomic() const { return action >= kAtomicLoad && action <= kBlindUpdate; }
  bool observes() const { return action == kAtomicLoad || action == kAwait || action == kUpdate; }
  bool stores() const { return action == kStore || action == kCopy; }
  bool writes() const { return stores() || (action >= kAtomicStore && accesses()); }
};

// Stream 0 is the default one, 1 and 2 wait for it, and 3 does not.
constexpr uint32_t kStreams = 4;
constexpr uint32_t kEvents = 2;

struct HostStep {
  enum Action : uint8_t {
    kLaunch,
    kCopyIn,
    kCopyOut,
    kRecordEvent,
    kStreamAwaitsEvent,
    kAwaitEvent,
    kAwaitStream,
    kAwaitDevice,
  };

  Action action = kLaunch;
  uint32_t stream = 0;
  uint32_t event = 0;
  uint32_t offset = 0;  // of a copy
  uint32_t bytes = 0;
  std::vector<Step> kernel = {};
};

struct Program {
  uint32_t warp_size = 32;
  uint32_t blocks = 1;
  uint32_t block_size = 32;
  std::vector<Thread> actors;
  std::vector<HostStep> host;
  uint32_t log_slots = 0;
};

// With `splits_barriers`, it also has numbered barriers, mbarriers and asynchronous copies.
Program random_program(uint64_t seed, bool splits_barriers);

// The kernel of host step N is "kernelN", and takes the addresses of global memory and of the log.
std::string to_ptx(const Program& program);

// Returns a readable listing, with a line for each step.
std::string describe(const Program& program);

}  // namespace warplab::races
