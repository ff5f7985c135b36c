// Tests whether the sandbox works on this machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace warplab {

struct Confinement {
  bool landlock = false;
  bool seccomp = false;
};

// Returns which mechanisms work here; each is tried once per run. Children silently run without one
// that does not work, so code that grades another person's work must call confinement_gap first.
const Confinement& working_confinement();

// Returns why a submission would not be fully confined, or could read one of the `secrets`. Returns
// nothing if the sandbox holds.
std::optional<std::string> confinement_gap(const std::vector<fs::path>& secrets);

}  // namespace warplab
