// Whether this machine can keep submissions from what they must not reach.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace warplab {

struct Confinement {
  bool landlock = false;
  bool seccomp = false;
};

// What works here, by one trial for each run of the grader. Children go without the rest, so
// whoever grades another person's code must ask confinement_gap first.
const Confinement& working_confinement();

// Nothing if a submission is fully confined, and so cannot read the `secrets`; else the reason.
std::optional<std::string> confinement_gap(const std::vector<fs::path>& secrets);

}  // namespace warplab
