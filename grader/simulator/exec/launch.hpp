// Describes one launch of a kernel, and the order in which its blocks and threads run.
#pragma once

#include "base/severities.hpp"
#include "simulator/exec/device_spec.hpp"
#include "simulator/exec/memory.hpp"
#include "simulator/ir/function.hpp"

namespace warplab::sim {

struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
  Dim3 position_of(uint64_t index) const {
    return {static_cast<uint32_t>(index % x), static_cast<uint32_t>(index / x % y),
            static_cast<uint32_t>(index / x / y)};
  }
  bool operator==(const Dim3&) const = default;
};

// These limits are the same on every card.
constexpr uint32_t kMaxThreadsPerBlock = 1024;
constexpr uint32_t kConstantBytes = 64 << 10;
constexpr uint32_t kDefaultSharedBytes = 48 << 10;  // of a block, unless its kernel asks for more
constexpr Dim3 kLargestBlock{1024, 1024, 64};
constexpr Dim3 kLargestGrid{INT32_MAX, 65535, 65535};

// The order in which threads run. It affects the findings only if the kernel's control flow depends
// on it, as at a lock or a ticket. It also affects the results of a kernel that has a race.
enum class Schedule : uint8_t {
  kLockstep,  // the lanes of a warp together, warps and blocks in order: the fastest
  kForward,   // each lane alone until it has to wait, lowest first
  kReverse,
  kRandom,  // as seeded, with several blocks at once and threads interrupted after reads
};

// Notes in a finding that it showed only under another schedule than the one that was asked for.
// Its cause may change with that, and so its severity.
void note_order(Finding& finding, Schedule schedule, uint64_t seed, const Severities& severities);

// The n-th block to start is block (first + n * step) mod total.
struct BlockOrder {
  uint64_t total = 1;
  uint64_t first = 0;
  uint64_t step = 1;

  uint64_t block_at(uint64_t ordinal) const {
    if (first == 0 && step == 1) return ordinal;
    __extension__ using Wide = unsigned __int128;
    return static_cast<uint64_t>((Wide{ordinal} * step + first) % total);
  }

  // Starts at `first`, and keeps the blocks started so far evenly spread over the grid.
  static BlockOrder scattered(uint64_t total, uint64_t first);
  static BlockOrder under(Schedule schedule, uint64_t total, uint64_t seed);
};

struct Launch {
  const Kernel* kernel = nullptr;
  Dim3 grid = {};
  Dim3 block = {};
  uint64_t dynamic_shared_bytes = 0;
  HostCall call = {};
  uint32_t operation = 0;     // its number on the Timeline
  uint32_t first_serial = 0;  // blocks are numbered through the whole run, as they start
  BlockOrder order = {};
  std::vector<uint64_t> pointers = {};  // the values of Kernel::pointers

  uint64_t shared_bytes() const { return kernel->static_shared_bytes + dynamic_shared_bytes; }
  uint64_t resident_blocks(const DeviceSpec& spec) const {
    return spec.multiprocessors * spec.max_resident_blocks(block.count(), shared_bytes());
  }
};

}  // namespace warplab::sim
