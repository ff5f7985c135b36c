// Grades many files in parallel, and stores their reports. A file that the machine could not grade
// gets one more try at the end, alone.
#pragma once

#include <functional>

#include "classroom/ledger/store.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {

// What the process that grades has to work with.
struct GradingTools {
  GradingEnvironment environment;
  std::function<GradeText(uint64_t seed)> grader_for;
  size_t jobs = 1;
  std::vector<fs::path> private_paths = {};  // kept out of the reports
};

using Progress = std::function<void(size_t done, size_t total)>;  // from one thread at a time

struct GradingOutcome {
  GradingEnvironment environment;
  size_t graded = 0;
  std::map<std::string, std::string> faults = {};      // by the lab's id and the file's SHA-256
  std::string stop_reason = {};                        // why the grading stopped early, if it did
  std::map<std::string, std::string> lab_faults = {};  // by the id of a lab whose own code fails
};

// Grades the plan's files that have no report yet, and stores each report as it comes. `labs` are
// those of the plan. Throws Fault if edition_for does.
GradingOutcome grade_files(const GradingPlan& plan, const std::vector<Lab>& labs,
                           const GradingTools& tools, const Store& store, const Progress& progress);

}  // namespace warplab::classroom
