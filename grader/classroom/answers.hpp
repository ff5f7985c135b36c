// Which of a student's files answers a lab, and when it came.
#pragma once

#include "classroom/store.hpp"
#include "classroom/submissions.hpp"

namespace warplab::classroom {

enum class Status : uint8_t {
  kGraded,
  kMissing,   // nothing was handed in
  kRefused,   // something was, but it cannot be taken as the answer
  kUngraded,  // not yet, or through a fault of the machine
};

std::string_view name_of(Status status);

struct Answer {
  Status status = Status::kMissing;
  std::string reason;
  std::string path;
  std::string sha256;
  std::string commit;
  std::optional<time_t> time;
  std::string time_source;   // "commit", "upload" or "file"
  std::optional<bool> late;  // nothing if there is no telling
  Mark mark;
};

// One for each lab.
using Answers = std::vector<Answer>;

// For each submission. Throws Fault if several labs are asked for, and no file says which it is.
std::vector<Answers> choose_answers(const std::vector<Submission>& submissions,
                                    const std::vector<Lab>& labs);

// Fills in the times and the late flags. Returns who could not be held to the deadline.
std::vector<std::string> date_answers(const std::vector<Submission>& submissions,
                                      std::vector<Answers>& answers, const Store& store,
                                      std::optional<time_t> deadline, size_t jobs);

}  // namespace warplab::classroom
