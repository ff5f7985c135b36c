// Everything that the execution of one launch shares.
#pragma once

#include "simulator/exec/limits.hpp"
#include "simulator/exec/observer.hpp"
#include "system/random.hpp"

namespace warplab::sim {

// Thrown once the observers have been told why the run cannot go on.
struct Stopped {};

struct Machine {
  const Launch& launch;
  const CallFrame& kernel_frame;
  DeviceMemory& memory;
  CallTree& calls;
  Region& parameters;
  std::string& output;  // of printf
  std::vector<Observer*> observers;
  Limits limits;
  Charge bookkeeping;
  Schedule schedule = Schedule::kLockstep;
  Random random{0};
  uint64_t absent_lane_value = 0;

  uint64_t instructions = 0;
  uint64_t memory_faults = 0;
  uint64_t global_version = 0;                  // counts changes to global memory
  std::vector<uint32_t> shared_positions = {};  // in Block::shared, by variable

  uint64_t version_seen_by(const Block& block) const {
    return global_version + block.shared_version;
  }

  template <typename... Parameters, typename... Arguments>
  void notify(void (Observer::*event)(Parameters...), Arguments&&... arguments) const {
    for (Observer* observer : observers) (observer->*event)(arguments...);
  }

  [[noreturn]] void stop(const Warp& warp, const Path& path, const Stop& why) const {
    notify(&Observer::on_stop, warp, path, why);
    throw Stopped{};
  }

  [[noreturn]] void stop(const Step& step, const Instruction& instruction, const Stop& why) const {
    stop(step.warp, {step.frame, step.frame->pc_of(instruction), kNowhere, step.mask}, why);
  }
};

}  // namespace warplab::sim
