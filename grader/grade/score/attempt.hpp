// The grading of one part of an answer, tier by tier.
#pragma once

#include "grade/fix/subjects.hpp"
#include "grade/score/grader.hpp"

namespace warplab {

// What an attempt leaves for those who repeat its findings.
struct Failures {
  std::vector<fix::Failure> listed = {};  // those of the report's findings that a judged run showed
  std::vector<Finding> broken_rules = {};

  // A run that shows this finding, or null.
  const Run* run_showing(const Finding& finding) const;
};

// The student who reads the report on this answer.
advice::Reader reader_of(const Answer& answer, const GradeOptions& options);

// Adds what the runs show to `report`, which has the answer's source: everything but the points.
// It sets the answer's grid_threads.
Failures attempt(Answer& answer, Builder& builder, const GradeOptions& options, LabReport& report);

}  // namespace warplab
