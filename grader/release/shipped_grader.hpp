// The grader as a release carries it: built for each processor, and its source to fall back on.
// The launcher unpacks these into build/.
#pragma once

#include <array>
#include <vector>

#include "base/archives.hpp"
#include "course/kit.hpp"

namespace warplab {

// The processors that students may have, as `uname -m` names them.
inline constexpr std::array kProcessors = {"x86_64", "aarch64"};

struct ShippedGrader {
  FileTree files;  // the archives in grader/, and common/include/ for students to read
  std::vector<std::string> warnings;
  bool suits_any_x86 = false;  // the x86_64 build is a packaged one, and so runs on an older Linux
};

// Returns the path at which `warplab package` writes the package for a processor.
fs::path package_path(const Kit& kit, const std::string& processor);

// Takes the builds from `packages`, or else from those that `warplab package` left. If none is for
// this machine's processor, it takes the running program. Throws Fault.
ShippedGrader ship_grader(const Kit& kit, const std::vector<std::string>& packages);

}  // namespace warplab
