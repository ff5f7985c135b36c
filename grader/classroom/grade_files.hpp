// Grades many files in parallel, and stores the results. A failure that an overloaded machine could
// have caused is stored only if it happens again when the file is graded alone.
#pragma once

#include <functional>

#include "classroom/store.hpp"
#include "grade/report/report.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {

struct GradingRequest {
  std::vector<Lab> labs;
  GradingEnvironment environment;
  size_t jobs = 1;
  GradeText grade;
  std::function<void(size_t done, size_t total)> progress;  // from one thread at a time
  std::vector<fs::path> private_paths = {};                 // kept out of the feedback
  // Computes Mark::device_code.
  std::function<std::string(const Lab&, const std::string& kernel)> device_code = {};
};

struct GradingOutcome {
  size_t graded = 0;
  std::map<FileToGrade, std::string> faults;
  std::string stop_reason;  // why the grading stopped early, if it did
};

// Grades the files that have no result yet, and stores each result as it comes. If a lab's target
// has changed, its stored results get new speed points without being graded again.
GradingOutcome grade_files(const std::vector<FileToGrade>& work, const GradingRequest& request,
                           const Store& store);

}  // namespace warplab::classroom
