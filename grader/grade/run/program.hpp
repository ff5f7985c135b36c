// Runs a whole CUDA or HIP program, with its own main(), on the checking simulator.
#pragma once

#include "grade/report/report.hpp"
#include "simulator/device/device.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

struct ProgramRun {
  ProgramSources sources;
  std::vector<std::string> arguments = {};
  int warp_size = 32;
  sim::Checks checks = sim::Checks::kAll;
  size_t cores = 1;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t seed = 0;
  sim::Limits limits = {};
  const sim::CardProfile* profile = nullptr;  // with one, launches are counted and modelled too
  bool shares_terminal = true;                // else the program's output is captured
  sim::Trace* trace = nullptr;                // if given, the run is recorded in it
  std::function<void(const sim::Progress&)> on_progress = {};
};

RunReport run_program(Builder& builder, const ProgramRun& request);

// The same for a program that is already built, with optimised PTX if there is a profile.
RunReport run_built_program(const SimulatorBuild& build, const ProgramRun& request);

}  // namespace warplab
