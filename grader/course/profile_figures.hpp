// The real numbers of a card's profile, by the names that they have in its file.
#pragma once

#include <string_view>
#include <vector>

#include "simulator/cost/profile.hpp"

namespace warplab {

struct ProfileFigure {
  std::string_view section;
  std::string_view key;
  double* value;
  // An H100's. A file from before `since_format` gets this, and a fit starts from it.
  double usual;
  int since_format = 3;
};

// In the order of the file. The values point into `profile`.
std::vector<ProfileFigure> figures_of(sim::CardProfile& profile);

// Has the usual value of each figure, and no name.
sim::CardProfile usual_profile();

}  // namespace warplab
