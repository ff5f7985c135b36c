// Finds what each student handed in. Nothing in it is trusted, and no link is followed.
#pragma once

#include <set>
#include <vector>

#include "classroom/submitter.hpp"
#include "classroom/zip_reader.hpp"
#include "course/lab.hpp"

namespace warplab::classroom {

constexpr size_t kLargestKernel = 1 << 20;

// A kernel.cu, or something that may have been meant as one.
struct Candidate {
  std::string path;
  std::string lab = {};  // the lab whose folder it lies in, if any
  std::string sha256 = {};
  std::string problem = {};  // why there is no hash: "is empty"
  std::optional<time_t> time = {};
  int rank = 0;  // of several candidates, the lowest rank is the answer
};

struct Submission {
  Submitter submitter;
  fs::path folder = {};  // of a repository
  std::vector<Candidate> kernels = {};
  std::vector<Candidate> written = {};      // answers to the handouts' questions
  std::vector<Candidate> near_misses = {};  // the first few
  std::string problem = {};                 // a mistake of the student's that rules out every file
  std::string fault = {};                   // a failure of the machine that rules out every file
  bool marked_late = false;
};

struct Intake {
  std::vector<Submission> submissions;
  std::vector<std::string> unclaimed;  // names that belong to no student
};

struct IntakeRequest {
  fs::path source;  // a folder or a zip
  fs::path output;  // skipped, if it lies in that folder
  std::vector<Lab> labs;
  std::set<std::string> all_labs;
  std::function<void(const std::string& sha256, const std::string& bytes)> keep;
};

// Throws Fault if the source as a whole cannot be used.
Intake collect_submissions(const IntakeRequest& request);

enum class SubmissionLayout : uint8_t {
  kRepository,  // labs/NN-name/kernel.cu, and nowhere else
  kUpload,      // any files
};

// The source is one student's folder, as a platform hands it to an autograder.
Submission collect_one_submission(const IntakeRequest& request, SubmissionLayout submission_layout);

}  // namespace warplab::classroom
