// A card, as the cost model sees it.
#pragma once

#include <string>

#include "system/files.hpp"

namespace warplab::sim {

struct CardProfile {
  std::string name;
  double copy_bytes_per_second = 0;  // read plus written
};

// Throws Fault, with the file and line of a mistake.
CardProfile load_profile(const fs::path& file);

}  // namespace warplab::sim
