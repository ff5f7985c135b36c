// What a run did, in the terms of its source: a few blocks step by step, and every block's reach
// into global memory.
#pragma once

#include <map>
#include <optional>

#include "finding/finding.hpp"
#include "simulator/ir/lanes.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

constexpr uint32_t kNoStep = UINT32_MAX;

struct TracedBuffer {
  std::string name;
  bool shared = false;
  uint64_t bytes = 0;
  uint32_t element_bytes = 0;  // 0 unless the owner of the trace knows better than the accesses do
};

// One thread's part in an operation.
struct Touch {
  uint32_t thread = 0;
  uint64_t offset = 0;
  uint64_t bits = 0;  // what it read, wrote or received; for an atomic, its operand

  // Who last wrote this shared memory, and in which step of their warp. For a shuffle, who sent.
  uint32_t from_thread = 0;
  uint32_t from_step = kNoStep;
};

struct TracedOperation {
  enum Action : uint8_t { kRead, kWrite, kAtomic, kShuffle, kVote, kRefused };

  Action action = kRead;
  uint32_t buffer = 0;  // for the first three
  ptx::Type type = {};
  uint32_t site = 0;
  std::vector<Touch> touches = {};
};

struct RaceEnd {
  uint32_t race = 0;  // in Trace::races
  uint32_t thread = 0;
};

// One warp's pass over one source line. It reads, then writes, and runs no access twice.
struct TracedStep {
  enum Kind : uint8_t { kWork, kExchange, kWarpBarrier, kBlockBarrier, kStopped };

  Kind kind = kWork;
  uint32_t place = 0;  // in Trace::places
  uint32_t phase = 0;  // how many block barriers came before
  Mask lanes = 0;
  std::vector<TracedOperation> operations = {};
  std::vector<RaceEnd> race_ends = {};
};

struct TracedWarp {
  std::vector<TracedStep> steps;
  bool cut_short = false;  // it did more than was recorded
};

struct TracedBlock {
  std::vector<TracedWarp> warps;
  bool at_fault = false;  // it has a race or a refused access, or the run stopped in it
};

// The part of one buffer that a group of neighbouring blocks read, or wrote.
struct Footprint {
  uint64_t group = 0;
  uint32_t buffer = 0;
  bool writes = false;
  bool atomic = false;
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;
  uint64_t bytes = 0;  // summed over the accesses
  uint32_t element_bytes = UINT32_MAX;
};

struct TracedLaunch {
  uint64_t number = 0;  // from 1
  std::string kernel;
  std::vector<SourceLine> sites = {};
  uint64_t grid_size = 0;
  uint32_t block_size = 0;
  bool follows_previous = true;  // else the two may overlap
  uint64_t blocks_per_group = 1;
  std::vector<Footprint> footprints = {};
  std::map<uint64_t, TracedBlock> blocks = {};
};

// A race as the checker reported it.
struct TracedRace {
  struct Side {
    uint64_t launch = 0;
    uint64_t block = 0;
    uint32_t thread = 0;
  };
  std::vector<Side> sides = {};  // those in recorded launches, the earlier first
};

struct Trace {
  // Recorded besides the usual ones. The caller sets these.
  std::optional<uint64_t> wanted_launch = {};
  std::optional<uint64_t> wanted_block = {};

  int warp_size = 32;
  uint64_t launch_count = 0;
  std::vector<TracedLaunch> launches = {};
  std::vector<SourceLine> places = {};  // a line appears once for each chain of calls to it
  std::vector<TracedBuffer> buffers = {};
  std::vector<TracedRace> races = {};
};

}  // namespace warplab::sim
