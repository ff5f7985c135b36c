// The state of a resident block and of its warps.
#pragma once

#include "simulator/exec/call_tree.hpp"
#include "simulator/exec/launch.hpp"
#include "simulator/ir/lanes.hpp"

namespace warplab::sim {

// Lanes that are at the same instruction and run together.
struct Path {
  enum State : uint8_t { kReady, kYielded, kAtBarrier, kAtWarpOperation };

  const CallFrame* frame = nullptr;
  uint32_t pc = 0;
  uint32_t reconvergence = kNowhere;  // the innermost one ahead
  Mask mask = 0;
  State state = kReady;

  const Instruction& instruction() const { return frame->function->code[pc]; }
  Site site() const { return frame->first_site + pc; }
};

// A point where lanes that a branch parted wait for each other, as long as the others can move.
struct ReconvergencePoint {
  const CallFrame* frame = nullptr;
  uint32_t pc = 0;
  uint32_t outer = kNowhere;
  uint32_t depth = 0;
  Mask awaited = 0;
  Mask arrived = 0;
};

// What was seen the last time some lanes stood at the head of a loop: see spinning.hpp.
struct LoopVisit {
  Site site = 0;
  Mask mask = 0;
  uint64_t nesting = 0;  // smaller for loops further out
  uint64_t memory_version = 0;
  uint64_t first_lane_state = 0;
  uint64_t whole_state = 0;
  uint32_t misses = 0;
};

struct Block;

struct Warp {
  Block* block = nullptr;
  uint32_t index = 0;
  int width = 32;
  Mask lanes = 0;  // those that exist: the last warp of a block may be short
  Mask live = 0;   // those that have not exited
  std::vector<Path> paths;
  std::vector<ReconvergencePoint> reconvergences;
  std::vector<uint64_t> registers;

  // The threads' local memory, interleaved in pieces of 16 bytes so that it can grow at the end.
  Region stack{.space = Space::kLocal};

  // An observer counts itself in here to be told of every instruction of this warp.
  uint32_t watchers = 0;

  std::vector<LoopVisit> loop_visits;
  Mask spinning = 0;  // lanes that will loop for as long as memory stays at `spinning_version`
  uint64_t spinning_version = 0;
  uint32_t polls = 0;

  uint32_t thread_of(int lane) const { return index * width + lane; }
  uint64_t stack_offset(uint64_t local_offset, int lane) const {
    return (local_offset / 16 * width + lane) * 16 + local_offset % 16;
  }
  uint64_t* frame_of(const CallFrame& frame) {
    return registers.data() + size_t{frame.first_row} * width;
  }
  const uint64_t* row(const CallFrame& frame, Operand operand) const {
    if (!is_register(operand))
      return &frame.function->constants[static_cast<size_t>(~operand) * width];
    return &registers[size_t{frame.first_row + operand} * width];
  }
};

struct Block {
  uint32_t slot = 0;    // reused once the block has finished
  uint32_t serial = 0;  // never reused
  uint64_t index = 0;
  Dim3 position;
  std::vector<Warp> warps;
  std::vector<Region> shared;   // in the order of Features::shared_variables
  uint64_t shared_version = 0;  // counts changes to shared memory

  // For the scheduler.
  uint32_t fruitless_passes = 0;
  bool polls_at_length = false;
  uint64_t seen_version = 0;
};

}  // namespace warplab::sim
