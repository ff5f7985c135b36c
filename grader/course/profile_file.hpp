// Reads and writes a card's profile, the TOML file of numbers that the performance model uses.
#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"
#include "simulator/cost/profile.hpp"

namespace warplab {

// Sets the value that a profile's file calls `key`. Returns false if there is no such key.
bool set_profile_value(sim::CardProfile& profile, std::string_view key, double value);

// Throws Fault, with the file and line of a mistake.
sim::CardProfile load_profile(const fs::path& file);
sim::CardProfile load_course_profile(const fs::path& root);  // the one that course.toml names

// The card of the course in `root`, or the default one if it has no profile. Throws Fault.
sim::DeviceSpec load_course_device(const fs::path& root);

// Returns the profile as text that load_profile reads.
std::string to_toml(sim::CardProfile profile);

}  // namespace warplab
