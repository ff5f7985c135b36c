// A trace of a run, from which `warplab explain` draws. It records a few blocks step by step, and
// for all blocks the ranges of global memory that they access.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "simulator/checkers/findings.hpp"
#include "simulator/cost/access_shape.hpp"
#include "simulator/exec/launch.hpp"
#include "simulator/ir/lanes.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

constexpr uint32_t kNoStep = UINT32_MAX;

// How many reads of the inputs, and of other threads' values, it takes to work something out by
// hand. It stops rising just below kUnknown, which means that it cannot be worked out at all.
using Reads = uint8_t;
constexpr Reads kUnknown = UINT8_MAX;

// What a reader of the code may take as given, and what the run then shows: see provenance.hpp.
struct Provenance {
  std::set<std::string> given_inputs = {};  // the harness's buffers, by name
  bool gives_host_inputs = false;
  bool is_racy = false;       // no value that passes between threads is known
  bool is_contested = false;  // no atomic or volatile read is, unless nothing may write there

  // Two threads of one launch made atomic or volatile accesses. Unless `is_contested` was set, the
  // run must be repeated with it.
  bool saw_contest = false;
  bool is_all_known = true;  // every thread's path, and all that reached global memory
};

struct TracedBuffer {
  std::string name;
  bool shared = false;
  uint64_t bytes = 0;
  uint32_t element_bytes = 0;          // if 0, the size of each access is used
  std::vector<uint64_t> strides = {};  // in bytes, of each dimension of an array but its last
  std::string harness_name = {};       // if it is one of a lab's buffers
  bool is_variable = false;
};

// A part of a buffer, with the name and the type that a kernel has for it.
struct TracedArray {
  // A number within an element. An element that is not a struct has one, with an empty path.
  struct Field {
    std::string path;  // ".x", ".bins[3]"
    uint64_t offset = 0;
    ptx::Type type = {};
  };

  std::string name;
  uint64_t start = 0;  // in its buffer
  bool is_scalar = false;
  std::vector<uint64_t> strides = {};  // as in TracedBuffer
  uint64_t element_bytes = 0;          // 0 if the type is unknown
  std::vector<Field> fields = {};
  uint32_t buffer = 0;  // in Trace::buffers
};

// One thread's part in a memory access, a shuffle or a vote.
struct ThreadEffect {
  uint32_t thread = 0;
  uint64_t offset = 0;
  uint64_t bits = 0;  // what it read, wrote or received; for an atomic, its operand

  // The thread that last wrote this shared memory, and the step of its warp in which it did. For a
  // shuffle, the thread that sent the value.
  uint32_t from_thread = 0;
  uint32_t from_step = kNoStep;

  // These need Trace::tracks_provenance. Both include what the thread's branches have depended on.
  Reads address_reads = kUnknown;  // for a shuffle, its source stands for the address
  Reads value_reads = kUnknown;
};

// One instruction, as a warp executed it. kRefused is an access to a bad address.
struct TracedOperation {
  enum Action : uint8_t { kRead, kWrite, kAtomic, kShuffle, kVote, kRefused };

  Action action = kRead;
  uint32_t buffer = 0;  // in Trace::buffers; for reads, writes and atomics
  uint32_t array = 0;   // in Trace::arrays; likewise
  ptx::Type type = {};
  uint32_t site = 0;
  std::vector<ThreadEffect> effects = {};
  BankPasses passes = {};  // in shared memory
  uint32_t sectors = 0;    // in global memory
};

// One warp's pass over one source line. A new step begins when a read follows a write, or when a
// lane repeats an access.
struct TracedStep {
  // kUnrecorded is a placeholder, in a picture, for a faulty step that was not recorded.
  enum Kind : uint8_t { kWork, kCollective, kWarpBarrier, kBlockBarrier, kStopped, kUnrecorded };

  Kind kind = kWork;
  uint32_t place = 0;  // in Trace::places
  uint32_t phase = 0;  // how many block barriers came before
  Mask lanes = 0;
  std::vector<TracedOperation> operations = {};
  Mask absent = 0;  // lanes that a warp operation's mask names, but that never arrive
};

struct TracedWarp {
  std::vector<TracedStep> steps = {};
  bool cut_short = false;                            // it did more than was recorded
  std::map<uint32_t, uint64_t> later_accesses = {};  // how many were not recorded, by site
  // With provenance, what each lane's branches depended on. It is empty if the block did not
  // end.
  std::vector<Reads> path_reads = {};
};

// A recorded step that a finding is about.
struct Highlight {
  uint32_t fault = 0;  // in Trace::faults
  uint32_t thread = 0;
  uint32_t place = 0;
  uint32_t step = kNoStep;  // of the thread's warp, if it was recorded
};

struct TracedBlock {
  std::vector<TracedWarp> warps;
  std::vector<Highlight> highlights = {};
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
  bool follows_previous = true;  // if false, the two launches may overlap
  uint64_t blocks_per_group = 1;
  std::vector<Footprint> footprints = {};
  std::map<uint64_t, TracedBlock> blocks = {};

  uint64_t grid_size() const { return grid.count(); }
  uint32_t block_size() const { return static_cast<uint32_t>(block.count()); }
};

// Something that one of a fault's threads did at the fault, or on the way to it.
struct FaultStep {
  enum Kind : uint8_t {
    kAccess,
    kFlag,
    kBlockBarrier,
    kWarpBarrier,
    kFence,
    kBlockFence,
    kOther,
    kGap
  };

  Kind kind = kOther;
  uint32_t side = 0;  // in TracedFault::cited_steps
  uint32_t place = 0;
  uint64_t time = 0;   // orders the steps of all sides
  uint64_t times = 1;  // how often it was repeated
  bool is_blamed = false;
  TracedOperation operation = {};  // of an access or a flag, with only this thread's touches
};

// The threads whose steps a finding cites.
struct TracedFault {
  struct Side {
    uint64_t launch = 0;
    uint64_t block = 0;
    uint32_t thread = 0;
  };
  std::vector<Side> sides = {};  // only those in recorded launches
  CitedSteps cited_steps = {};
  // These two are filled in only for a fault that the run was told to follow.
  std::vector<std::string> threads = {};  // the name of each side's: "thread 5 of block 1"
  std::vector<FaultStep> steps = {};      // in order
};

struct Trace {
  // The caller sets these to have a launch or a block recorded besides the default ones.
  std::optional<uint64_t> wanted_launch = {};
  std::optional<uint64_t> wanted_block = {};
  // A fault's threads are known only once it has happened. To have their steps recorded, however
  // late they come, repeat the run with its cited steps here, under its index in `faults`.
  std::map<uint32_t, CitedSteps> followed = {};
  // Each warp has its own quota, so that a warp in an endless loop cannot crowd out the others.
  uint64_t most_entries_per_lane = 100;
  bool tracks_provenance = false;
  Provenance provenance = {};

  int warp_size = 32;
  uint64_t launch_count = 0;
  std::vector<TracedLaunch> launches = {};
  std::vector<SourceLine> places = {};  // a line appears once for each chain of calls to it
  std::vector<TracedBuffer> buffers = {};
  std::vector<TracedArray> arrays = {};
  std::vector<TracedFault> faults = {};
};

}  // namespace warplab::sim
