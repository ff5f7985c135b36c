// Decides which of a student's files is the answer to a lab, and when it was submitted.
#pragma once

#include "classroom/store.hpp"
#include "classroom/submissions.hpp"

namespace warplab::classroom {

enum class Status : uint8_t {
  kGraded,
  kMissing,   // nothing was handed in
  kRefused,   // something was handed in, but it cannot be accepted as the answer
  kUngraded,  // it has not been graded yet, perhaps through a fault of the machine
};

std::string_view name_of(Status status);

// The file as one commit left it.
struct Version {
  std::string commit;
  time_t time = 0;
  bool is_read = false;     // a version is read only if a deadline selects it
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

// An answer's score after the term's policy and the adjustments have been applied.
struct Grade {
  std::optional<double> score;
  std::optional<double> unadjusted;  // as it would be with no adjustment
  std::optional<time_t> due;
  int days_late = 0;
  int free_days = 0;
  double penalty_percent = 0;
  std::string remark;  // describes the version that does not count
};

// One student's answer to one lab.
struct StudentAnswer {
  Status status = Status::kMissing;
  std::string reason;
  std::string path;
  std::string sha256;
  std::string commit;
  std::optional<time_t> time;
  std::string time_source;   // "commit", "upload" or "file"
  std::optional<bool> late;  // nothing if it is unknown
  Mark mark;
  std::string other_candidate;         // another file that the student could have meant
  std::string written;                 // the SHA-256 of the written answers
  std::vector<Version> history;        // the newest first
  std::optional<Submitter> submitter;  // nothing if there is no submission
  std::string matched_by;              // as Member::by; empty if not on the roster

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

// Returns the answers of each submission. Throws Fault if there are several labs, and most files do
// not say which one they answer.
std::vector<StudentAnswers> choose_answers(const std::vector<Submission>& submissions,
                                           const std::vector<Lab>& labs);

// Fills in the times, the histories and Canvas's late flags.
void date_answers(const std::vector<Submission>& submissions, const std::vector<Lab>& labs,
                  std::vector<StudentAnswers>& answers, const Store& store, size_t jobs);

// Copies one version of the answer from its repository into the store.
void read_version(const StudentAnswer& answer, const std::string& lab, Version& version,
                  const Store& store);

}  // namespace warplab::classroom
