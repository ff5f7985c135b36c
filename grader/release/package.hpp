// Builds the grader for students' machines, into dist/: `warplab package`.
#pragma once

#include <string>
#include <vector>

#include "base/exit_status.hpp"

namespace warplab {

struct PackageRequest {
  std::vector<std::string> processors;  // by default, all of kProcessors
};

// Runs packaging/build for each processor. Throws Fault.
ExitStatus build_packages(const PackageRequest& request);

}  // namespace warplab
