// Decides what a release holds, checks it for leaked answers, and writes it: `warplab release` and
// `warplab handouts`.
#pragma once

#include <string>
#include <vector>

#include "base/exit_status.hpp"

namespace warplab {

// At least one of the three destinations must be given.
struct ReleaseRequest {
  std::string folder;       // for the students' template
  std::string classroom50;  // a folder
  std::string gradescope;   // a zip file

  std::vector<std::string> labs;      // by default, those released there before, or else all
  std::vector<std::string> packages;  // built graders to ship; by default, those in dist/
  bool head_start = false;            // allows a kernel.cu that is more than a skeleton
};

struct HandoutsRequest {
  std::string folder;
  std::vector<std::string> labs;  // as in ReleaseRequest
};

// These throw Fault.
ExitStatus release_course(const ReleaseRequest& request);
ExitStatus release_handouts(const HandoutsRequest& request);

}  // namespace warplab
