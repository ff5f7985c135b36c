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

// The file as one commit left it.
struct Version {
  std::string commit;
  time_t time = 0;
  bool is_read = false;     // only those that a deadline selects are
  std::string sha256 = {};  // empty if there was nothing to grade
  std::optional<Mark> mark = {};
};

// What the instructor has set for one student and lab.
struct Adjustment {
  std::optional<time_t> due;
  std::optional<double> score;
  std::optional<double> written;
  std::vector<std::string> reasons;
};

// What the term's policy and the adjustments make of an answer.
struct Grade {
  std::optional<double> score;
  std::optional<double> unadjusted;  // as it would be with no adjustment
  std::optional<time_t> due;
  int days_late = 0;
  int free_days = 0;
  double penalty_percent = 0;
  std::string remark;  // on the version that does not count
};

struct StudentAnswer {
  Status status = Status::kMissing;
  std::string reason;
  std::string path;
  std::string sha256;
  std::string commit;
  std::optional<time_t> time;
  std::string time_source;   // "commit", "upload" or "file"
  std::optional<bool> late;  // nothing if there is no telling
  Mark mark;
  std::string other_candidate;         // the path of a different file that could have been meant
  std::string written;                 // the SHA-256 of the written answers
  std::vector<Version> history;        // the last first
  std::optional<Submitter> submitter;  // nothing if nothing came
  std::string matched_by;              // empty unless the roster has the student too

  // These are not stored.
  fs::path repository;
  Adjustment adjustment;
  Grade grade;

  // A score that is set by hand counts as graded.
  Status standing() const { return grade.score ? Status::kGraded : status; }
};

// One for each lab.
using StudentAnswers = std::vector<StudentAnswer>;

// Where a lab's answer lies in a student's repository.
std::string kernel_path(const std::string& lab);

StudentAnswer choose_answer(const Submission& submission, const Lab& lab, bool is_only_lab);

// For each submission. Throws Fault if several labs are asked for, and no file says which it is.
std::vector<StudentAnswers> choose_answers(const std::vector<Submission>& submissions,
                                           const std::vector<Lab>& labs);

// Fills in the times, the histories and Canvas's late flags.
void date_answers(const std::vector<Submission>& submissions, const std::vector<Lab>& labs,
                  std::vector<StudentAnswers>& answers, const Store& store, size_t jobs);

// Takes a version of the answer out of its repository, and into the store.
void read_version(const StudentAnswer& answer, const std::string& lab, Version& version,
                  const Store& store);

}  // namespace warplab::classroom
