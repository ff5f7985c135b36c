// A report as the JSON that each autograding platform takes.
#pragma once

#include "report/report.hpp"

namespace warplab {

// For classroom-resources/autograding-grading-reporter, in base64. That prints what it is given to
// the log, so nothing of the student's is in it.
std::string to_reporter_result(const Report& report);

// What Classroom 50 tells an autograder, and wants to hear back.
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
