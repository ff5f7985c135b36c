// Grades the files of a class, and records only what the machine cannot have caused.
#pragma once

#include <functional>

#include "classroom/store.hpp"
#include "report/report.hpp"
#include "score/trial.hpp"

namespace warplab::classroom {

struct BatchRequest {
  std::vector<Lab> labs;
  Conditions environment;
  size_t jobs = 1;
  GradeText grade;
  std::function<void(size_t done, size_t total)> progress;  // from one thread at a time
  std::vector<fs::path> private_paths = {};                 // kept out of the feedback
  std::function<std::string(const Lab&, const std::string& kernel)> device_code = {};  // as Mark's
};

struct BatchOutcome {
  size_t graded = 0;
  std::map<FileToGrade, std::string> faults;
  std::string stop_reason;  // why the rest were not tried
};

// Grades the work that has no result yet, and stores each result as it comes. A result that
// was held to another target gets the points for the lab's present one.
BatchOutcome grade_batch(const std::vector<FileToGrade>& work, const BatchRequest& request,
                         const Store& store);

}  // namespace warplab::classroom
