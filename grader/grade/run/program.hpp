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
  sim::Passages* passages = nullptr;
  std::function<void(const sim::Progress&)> on_progress = {};
  ProcessLimits host_limits = {};
  std::vector<fs::path> readable = {};  // for a program that does not share the terminal
};

// The same run, to be made again with no effect outside the simulator. The program can read the
// working folder and the files that its arguments name, but write nothing.
ProgramRun as_repeat(ProgramRun request);

RunReport run_program(Builder& builder, const ProgramRun& request);

// The same for a program that is already built, with optimised PTX if there is a profile.
RunReport run_built_program(const SimulatorBuild& build, const ProgramRun& request);

}  // namespace warplab
