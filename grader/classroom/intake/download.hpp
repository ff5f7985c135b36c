// Finds what was handed in. Nothing in a download is trusted, and no link is followed.
#pragma once

#include <functional>
#include <set>

#include "classroom/intake/gradescope.hpp"
#include "classroom/intake/sender.hpp"
#include "course/lab.hpp"

namespace warplab::classroom {

constexpr size_t kLargestKernel = 1 << 20;

// A file that may be an answer.
struct Candidate {
  std::string path;
  std::string lab = {};  // the lab whose folder it lies in, if any
  std::string sha256 = {};
  std::string problem = {};  // why there is no hash: "is empty"
  int rank = 0;              // of several candidates, the lowest rank is the answer
};

// All that a download holds of one sender.
struct Delivery {
  Sender sender;
  fs::path repository = {};                   // empty unless it is one
  std::vector<Candidate> kernels = {};        // named kernel.cu, or after a lab
  std::vector<Candidate> other_sources = {};  // source files of any other name
  std::vector<Candidate> written = {};        // answers to the handouts' questions
  std::vector<Candidate> near_misses = {};    // the first few
  std::string problem = {};      // a mistake of the student's that rules out every file
  std::string fault = {};        // a failure of the machine that does
  bool marked_late = false;      // by Canvas
  std::string canvas_file = {};  // the name of one upload, by which feedback goes back
  GradescopeSubmission gradescope = {};
};

struct Download {
  std::vector<Delivery> deliveries;
  std::vector<std::string> unclaimed;  // names that belong to no student
};

struct IntakeRequest {
  fs::path source;  // a folder or a zip
  fs::path output;  // skipped, if it lies in that folder
  std::vector<Lab> labs;
  std::set<std::string> all_labs;
  // Stores a file, and returns its SHA-256. Several threads may call it.
  std::function<std::string(const std::string& bytes)> keep;
};

// Throws Fault if the source as a whole cannot be used.
Download read_download(const IntakeRequest& request);

enum class SubmissionLayout : uint8_t {
  kRepository,  // labs/NN-name/kernel.cu
  kUpload,      // any files
};

// The source is one student's folder, as a platform hands it to an autograder.
Delivery read_one_delivery(const IntakeRequest& request, SubmissionLayout submission_layout);

}  // namespace warplab::classroom
