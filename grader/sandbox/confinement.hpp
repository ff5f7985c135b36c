// Whether this machine can keep submissions from what they must not reach.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace warplab {

// Nothing if a submission is fully confined, and so cannot read the `secrets`; else the reason.
std::optional<std::string> confinement_gap(const std::vector<fs::path>& secrets);

}  // namespace warplab
