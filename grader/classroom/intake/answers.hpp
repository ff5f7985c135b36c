// Decides which of a sender's files answers a lab, and gathers the evidence for its time.
#pragma once

#include "classroom/intake/download.hpp"

namespace warplab::classroom {

enum class Receipt : uint8_t {
  kAccepted,
  kMissing,     // nothing was handed in
  kRefused,     // something was, but it cannot be accepted as the answer
  kUnreadable,  // through a fault of the machine
};

// What a time rests on. The date of a file, or of an entry in an archive, is never used.
enum class Evidence : uint8_t { kNone, kCommit, kMoodle, kGradescope, kAdjustment };

// An answer to a lab, as it was at one time.
struct Version {
  Receipt receipt = Receipt::kMissing;
  std::string problem = {};  // why it is not accepted
  std::string path = {};
  std::string sha256 = {};
  std::string other_candidate = {};  // another file that the student could have meant

  std::optional<time_t> time = {};
  Evidence evidence = Evidence::kNone;
  std::string reference = {};             // the commit, or the time as the platform wrote it
  std::optional<time_t> existed_by = {};  // proves it on time if early enough, but never late
  std::optional<bool> marked_late = {};   // by Canvas
};

struct WrittenFile {
  std::string path;
  std::string sha256;   // empty if there is a problem
  std::string problem;  // "is larger than 16 MiB"

  bool operator==(const WrittenFile&) const = default;
};

// What one sender has handed in for one lab.
struct Answer {
  Version present;
  std::vector<Version> history;  // a repository's earlier commits, the oldest first
  std::vector<WrittenFile> written;
};

// Where a lab's answer lies in a student's repository.
std::string kernel_path(const std::string& lab);

Version choose_file(const Delivery& delivery, const Lab& lab, bool is_only_lab);

// Returns an answer for each delivery and each of the request's labs. Throws Fault if there are
// several labs, and most files do not say which one they answer.
std::vector<std::vector<Answer>> find_answers(const Download& download,
                                              const IntakeRequest& request, size_t jobs);

}  // namespace warplab::classroom
