// A card's profile as a TOML file.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "simulator/cost/profile.hpp"
#include "system/files.hpp"

namespace warplab {

struct ProfileField {
  std::string_view section;
  std::string_view key;
  double sim::CardProfile::*value;
};

// In the order of the file.
std::span<const ProfileField> profile_fields();

// Throws Fault, with the file and line of a mistake.
sim::CardProfile load_profile(const fs::path& file);

// The text of a file that load_profile reads.
std::string to_toml(const sim::CardProfile& profile);

}  // namespace warplab
