// Sets up a grader from the user's choices, the course's settings and what the machine has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/settings.hpp"
#include "grade/score/grader.hpp"

namespace warplab {

// Whether a GPU is used beside the simulator, and of which kind.
enum class Backend : uint8_t { kAuto, kSimulator, kCuda, kHip };

// What the user may choose in every command that grades.
struct GradingChoices {
  std::vector<std::string> labs;  // as select_labs takes them
  Backend backend = Backend::kAuto;
  Frontend frontend = Frontend::kAuto;
  std::optional<SpeedPolicy> speed;  // by default, the course's
  std::optional<uint64_t> seed;      // by default, a fresh one
  sim::Schedule schedule = sim::Schedule::kLockstep;
  bool quick = false;  // leaves out the large cases and the GPU
};

// Returns the folder that holds a NN-name/kernel.cu for each lab. That is `from`/labs, or the
// user's own labs if `from` is empty.
fs::path answers_folder(const Kit& kit, const std::string& from);

// Looks for a GPU if the choices allow one. Throws Fault if they demand what the machine lacks.
GradeOptions grade_options(const Kit& kit, const GradingChoices& choices);

// Returns a report that names the seed, the compiler and the GPU, and has no labs yet.
Report start_report(const GradeOptions& options, Builder& builder);

// Shows the running case on the progress line. It is meant for GradeOptions::on_case.
void show_case(const Lab& lab, const Case& test);

}  // namespace warplab
