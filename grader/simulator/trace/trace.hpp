// What a run did, in the terms of its source: a few blocks step by step, and every block's reach
// into global memory.
#pragma once

#include <map>
#include <optional>

#include "finding/finding.hpp"
#include "simulator/cost/access_shape.hpp"
#include "simulator/exec/launch.hpp"
#include "simulator/ir/lanes.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

constexpr uint32_t kNoStep = UINT32_MAX;

struct TracedBuffer {
  std::string name;
  bool shared = false;
  uint64_t bytes = 0;
  uint32_t element_bytes = 0;  // 0 unless the owner of the trace knows better than the accesses do
  std::vector<uint64_t> strides = {};  // in bytes, of each dimension of an array but its last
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
  BankPasses passes = {};  // in shared memory
  uint32_t sectors = 0;    // in global memory
};

// One warp's pass over one source line. It reads, then writes, and runs no access twice.
struct TracedStep {
  // The last stands in a picture for a faulty step that was not recorded.
  enum Kind : uint8_t { kWork, kExchange, kWarpBarrier, kBlockBarrier, kStopped, kUnrecorded };

  Kind kind = kWork;
  uint32_t place = 0;  // in Trace::places
  uint32_t phase = 0;  // how many block barriers came before
  Mask lanes = 0;
  std::vector<TracedOperation> operations = {};
  Mask absent = 0;  // that the mask of a warp operation names, but that do not come
};

struct TracedWarp {
  std::vector<TracedStep> steps = {};
  bool cut_short = false;  // it did more than was recorded
};

// A step that a finding speaks of.
struct Mark {
  uint32_t fault = 0;  // in Trace::faults
  uint32_t thread = 0;
  uint32_t place = 0;
  uint32_t step = kNoStep;  // of the thread's warp, if it was recorded
};

struct TracedBlock {
  std::vector<TracedWarp> warps;
  std::vector<Mark> marks = {};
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
  Dim3 grid = {};
  Dim3 block = {};
  bool follows_previous = true;  // else the two may overlap
  uint64_t blocks_per_group = 1;
  std::vector<Footprint> footprints = {};
  std::map<uint64_t, TracedBlock> blocks = {};

  uint64_t grid_size() const { return grid.count(); }
  uint32_t block_size() const { return static_cast<uint32_t>(block.count()); }
};

// The threads of a finding's witness.
struct TracedFault {
  struct Side {
    uint64_t launch = 0;
    uint64_t block = 0;
    uint32_t thread = 0;
  };
  std::vector<Side> sides = {};  // those in recorded launches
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
  std::vector<TracedFault> faults = {};
};

}  // namespace warplab::sim
