// What checkers, counters and tracers are told. They watch the execution and never steer it.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "simulator/exec/patterns.hpp"
#include "simulator/exec/step.hpp"

namespace warplab::sim {

// Some lanes are about to access one region, within its bounds. They are those of one warp, except
// in on_gang_access.
struct Access {
  enum Shape : uint8_t {
    kContiguous,  // each lane lies where it would if every lane followed the one before it
    kUniform,     // all at one place
    kScattered,
  };

  const Step& step;
  const Instruction& instruction;
  const Region& region;
  Mask mask;
  uint64_t first;            // the first lane's offset into the region
  const int32_t* distances;  // from that, by lane
  Shape shape;
  uint32_t warps = 1;                // of a gang, all of whose lanes take part
  const Pattern* pattern = nullptr;  // that a gang's `distances` lie in

  uint64_t offset(int lane) const { return first + distances[lane]; }

  Site site() const { return step.frame->site_of(instruction); }

  template <class Visit>
  void for_each_distance(Visit visit) const {
    if (mask != low_bits(step.width)) {
      for (const int lane : LanesOf(mask)) visit(distances[lane]);
      return;
    }
    for (const int32_t distance : std::span(distances, warps * step.width)) visit(distance);
  }

  // The bytes that it covers from `first` on, if it leaves no gap; and otherwise zero.
  uint32_t unbroken_bytes() const {
    if (shape == kUniform) return instruction.access_bytes();
    if (warps > 1)
      return shape == kContiguous ? warps * step.width * instruction.access_bytes() : 0;
    const Mask lanes = mask >> first_lane(mask);
    if (shape != kContiguous || (lanes & (lanes + 1)) != 0) return 0;
    return std::countr_one(lanes) * instruction.access_bytes();
  }
};

// An access that was refused. A load yields zero and a store is dropped.
struct MemoryFault {
  const Step& step;
  const Instruction& instruction;
  int lane;
  uint64_t address;
  uint32_t bytes;
  const Region* region;  // the nearest, if any
};

// Lanes that carry out one warp operation together, though perhaps at different sites.
struct WarpCollective {
  Mask named = 0;    // the mask that they passed
  Mask present = 0;  // lacks the named lanes that have exited, and those that will never come
  const Instruction* instruction = nullptr;
  std::span<const Path> paths;  // among them, those of the lanes that are present

  std::array<RowBuffer, 2> results;
  std::array<uint8_t, kMaxLanes> sources;  // of a shuffle

  const Path& path_of(int lane) const { return sim::path_of(paths, lane); }
};

// All the live lanes of a warp have come to a barrier, in a kernel that has numbered ones.
struct Arrival {
  const Warp& warp;
  uint32_t number;
  uint32_t expected;              // as its first lane names these two
  const NumberedBarrier& before;  // as the warp finds it
};

// A numbered barrier is full, and the warps that wait there are about to go on.
struct Release {
  const Block& block;
  uint32_t number;
  Mask warps;
  bool is_of_whole_block;  // then on_barrier follows
};

struct MemoryRange {
  const Region* region = nullptr;  // null for the host's own memory
  uint64_t offset = 0;
};

// A copy or a fill, or the host's touch of managed memory.
struct Transfer {
  enum Agent : uint8_t {
    kStream,
    kDefaultStream,  // for a call that takes no stream
    kFree,           // cudaFreeAsync, which moves nothing
    kHost,
    kHarness,
  };

  std::string_view name;
  const HostCall& call;
  uint32_t operation;
  MemoryRange to;
  MemoryRange from;
  uint64_t bytes;
  Agent agent = kStream;
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_transfer(const Transfer& /*transfer*/) {}
  virtual void on_free(const Region& /*region*/) {}

  virtual void on_launch(const Launch& /*launch*/) {}
  // Some of the blocks that follow in this launch will run without this observer.
  virtual void on_unchecked_blocks() {}
  virtual void on_block_start(Block& /*block*/) {}
  virtual void on_block_end(const Block& /*block*/) {}

  // Comes before each instruction, in warps that have watchers.
  virtual void on_instruction(const Step& /*step*/, const Instruction& /*instruction*/) {}
  virtual void on_undefine(const Step& /*step*/, const Instruction& /*instruction*/) {}
  // A call has begun whose frame is in local memory.
  virtual void on_frame(Warp& /*warp*/, const CallFrame& /*frame*/, Mask /*mask*/) {}
  // For branches that can skip a wait.
  virtual void on_branch(const Step& /*step*/, const Instruction& /*branch*/, Mask /*taken*/) {}

  // A warp without watchers may keep quiet about words of its stack that have values.
  virtual void on_access(const Access& /*access*/) {}
  // A plain load or store beyond the stack, by warps without watchers. Returns false to be told of
  // it by on_access instead, a warp at a time.
  virtual bool on_gang_access(const Access& /*access*/) { return false; }
  virtual void on_memory_fault(const MemoryFault& /*fault*/) {}
  virtual void on_fence(const Step& /*step*/, const Instruction& /*fence*/) {}
  // For the effects that concern asynchronous copies and mbarriers.
  virtual void on_signal(const Step& /*step*/, const Instruction& /*effect*/) {}

  virtual void on_arrival(const Arrival& /*arrival*/) {}
  virtual void on_release(const Release& /*release*/) {}
  // Every live thread waits at a barrier, and is about to go on.
  virtual void on_barrier(const Block& /*block*/) {}
  // The results are known, and about to be written.
  virtual void on_collective(Warp& /*warp*/, const WarpCollective& /*collective*/) {}

  // After these two, the run ends.
  virtual void on_deadlock(std::span<Block* const> /*resident*/, uint64_t /*not_started*/) {}
  virtual void on_stop(const Warp& /*warp*/, const Path& /*path*/, const Stop& /*stop*/) {}
};

}  // namespace warplab::sim
