// The commands, one to a file. Each returns the exit status, or throws Fault.
#pragma once

#include <optional>

#include "build/builder.hpp"
#include "course/settings.hpp"
#include "simulator/core/launch.hpp"
#include "simulator/core/limits.hpp"

namespace warplab {

constexpr int kSuccess = 0;  // full marks, or a clean run
constexpr int kAnythingLess = 1;
constexpr int kFault = 2;  // of the call or the machine, never of the student

enum class Backend : uint8_t { kAuto, kSimulator, kCuda, kHip };

// What every command that grades lets the user choose.
struct GradingChoices {
  std::vector<std::string> labs;
  Backend backend = Backend::kAuto;
  Frontend frontend = Frontend::kAuto;
  std::optional<SpeedPolicy> speed;
  std::optional<uint64_t> seed;
  sim::Schedule schedule = sim::Schedule::kLockstep;
};

struct GradeArguments {
  GradingChoices choices;
  bool solutions = false;
  std::string from;
  std::string json;
};

struct RunArguments {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> program_arguments;
  int warp_size = 32;
  Frontend frontend = Frontend::kAuto;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t seed = 0;
  uint64_t max_instructions = sim::Limits{}.instructions;
  bool counters = false;
  std::string json;
};

struct CalibrateArguments {
  std::string out;  // where to write the profile; empty for standard output
};

int grade_command(const GradeArguments& arguments);
int run_command(const RunArguments& arguments);
int verify_command(const GradingChoices& choices);
int calibrate_command(const CalibrateArguments& arguments);

// `warplab bench NAME`
int bench_all();
int bench_simulator();
int bench_regrade();
int bench_vendor();
int bench_model();
int bench_repeat();

}  // namespace warplab
