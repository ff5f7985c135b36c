// Machine code, with a card's times for its arithmetic worked out beforehand.
#pragma once

#include "simulator/cost/profile.hpp"
#include "simulator/cost/units.hpp"

namespace warplab::sim {

// A warp waits for some slow results, perhaps sends one instruction to a shared unit, and then runs
// arithmetic whose time is known. So a replay takes one step where a card takes many.
struct Phase {
  std::vector<Source> waits;
  const MachineInstruction* sent = nullptr;
  Source position = 0;                           // of `sent` in its stretch
  float cycles = 0;                              // if no other warp is in the way
  std::array<float, kSchedulerUnits> busy = {};  // each unit of the warp's scheduler
  std::vector<const MachineInstruction*> code;
};

// `stretch` must outlive the result.
std::vector<Phase> split_into_phases(const Stretch& stretch, const CardProfile& profile);

struct UnitTime {
  Unit unit;  // of a scheduler
  double cycles;
  double issue_cycles;
};

UnitTime unit_time(const MachineInstruction& instruction, const CardProfile& profile);

}  // namespace warplab::sim
