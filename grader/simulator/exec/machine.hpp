// The executor's state during one launch. An Execution holds what all host cores share, and a
// Machine adds what each core has of its own.
#pragma once

#include <functional>

#include <warplab/random.hpp>

#include "simulator/exec/forms.hpp"
#include "simulator/exec/gang_paths.hpp"
#include "simulator/exec/limits.hpp"
#include "simulator/exec/observers.hpp"

namespace warplab::sim {

// Thrown once the observers have been told why the run cannot go on.
struct Stopped {};

struct Execution {
  const Launch& launch;
  const CallFrame& kernel_frame;
  DeviceMemory& memory;
  CallTree& calls;
  Region& parameters;
  MemoryAccount& account;
  std::string& output;  // of printf
  uint64_t& memory_faults;

  Limits limits;
  Schedule schedule = Schedule::kLockstep;
  uint64_t seed = 0;
  uint64_t absent_lane_value = 0;
};

// Orders one core's side effects after those of earlier blocks on other cores. See cores.hpp.
class Turn {
 public:
  virtual ~Turn() = default;
  // Waits until all earlier blocks have ended. Throws Stopped if one of them stopped the run.
  virtual void take() = 0;
};

struct Machine : Execution {
  explicit Machine(const Execution& execution) : Execution(execution) {}

  Charge bookkeeping{account};
  Random random{seed};
  Turn* turn = nullptr;
  std::function<void()> on_limit_check = {};

  uint64_t instructions = 0;
  uint64_t ganged_instructions = 0;  // among those, by warps of a gang that have not diverged
  uint64_t last_block_end = 0;       // the value of `instructions` when a block last ended
  uint64_t next_limit_check = 0;
  uint64_t skipped_ticks = 0;   // how far the clock has been advanced: see clock.hpp
  uint64_t blocks_started = 0;  // also the next block's position in the launch's order

  // `global_version` counts changes to global memory, for the detection of spinning. Plain stores
  // are counted only while `watches_memory` is set, which happens once a loop may be waiting.
  bool watches_memory = false;
  uint64_t global_version = 0;

  std::vector<uint32_t> shared_positions = {};  // in Block::shared, by variable
  std::array<Region*, 64> recent_regions = {};  // a cache of global regions, by address

  // These belong to the gang that is running.
  AffineForms forms = {};
  GangPaths gang_paths = {};

  uint64_t version_seen_by(const Block& block) const {
    return global_version + block.shared_version;
  }

  // Copies the low halves of the given lanes, and the high halves too if `wide` is set.
  void copy_row(WritableRow to, Row from, Mask lanes, bool wide) const {
    const auto copy = calls.unit().copy;
    for (int group = 0; group < kMaxGroups; ++group) {
      const uint32_t some = lanes_in_group(lanes, group);
      if (some == 0) continue;
      copy(to.groups[group].low.data(), from.groups[group].low.data(), some);
      if (wide) copy(to.groups[group].high.data(), from.groups[group].high.data(), some);
    }
  }

  // Must be called before anything whose effect depends on the order of the blocks.
  void take_turn() const {
    if (turn != nullptr) turn->take();
  }

  // Stops the run if it has exceeded an instruction limit. Runners call this whenever
  // `instructions` has passed `next_limit_check`.
  void check_limits(const Warp& warp, const Path& path) {
    constexpr uint64_t kLimitCheckInterval = 1 << 16;
    if (on_limit_check) on_limit_check();
    if (instructions > limits.instructions ||
        instructions - last_block_end > limits.instructions_between_blocks) {
      stop(warp, path, {Kind::kTimeout, Cause::kInstructionLimit});
    }
    next_limit_check = std::min(instructions + kLimitCheckInterval, limits.instructions);
  }

  [[noreturn]] void stop(const Warp& warp, const Path& path, const Stop& why) const {
    take_turn();
    warp.block->observers->on_stop(warp, path, why);
    throw Stopped{};
  }

  [[noreturn]] void stop(const Step& step, const Instruction& instruction, const Stop& why) const {
    stop(step.warp, {step.frame, step.frame->pc_of(instruction), kNowhere, step.mask}, why);
  }
};

}  // namespace warplab::sim
