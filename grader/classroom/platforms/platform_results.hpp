// A report as the JSON that each autograding platform takes.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

// Returns the base64 input of GitHub's classroom-resources/autograding-grading-reporter. That
// action prints its input to the log, so none of the student's text is included.
std::string to_reporter_result(const Report& report);

// Classroom 50 gives these to an autograder, and expects them back in the result.
struct Classroom50Job {
  std::string classroom;
  std::string assignment;
  std::string assignment_type;
  std::string owner;
  std::string submission;
  std::string commit;
  std::string release;
  std::string review;
  std::string datetime;
};

std::string to_classroom50_result(const Report& report, const Classroom50Job& job);

// `confined` says whether the submission was kept from the autograder's own files.
std::string to_gradescope_results(const Report& report, bool confined);

}  // namespace warplab
