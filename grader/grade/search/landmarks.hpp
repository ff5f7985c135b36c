// The numbers at which an answer may behave differently, as read from the answer itself.
#pragma once

#include "grade/run/plan.hpp"

namespace warplab {

// A size after which the answer's launches change.
struct Boundary {
  Case before;       // the largest case with the old launches
  size_t parameter;  // that is one more in the first case with the new ones

  int size() const { return before.parameters[parameter].value; }
};

struct Landmarks {
  std::vector<int64_t> integers;  // from its device code, and from its text
  std::vector<float> reals;
  std::vector<int> tiles;  // by which its grids grow, and the sizes of its blocks
  std::vector<Boundary> boundaries;
};

// The device code of one build, whether it runs or not.
sim::Inventory inventory_of(const Answer& answer, int warp_size, Code code);

// Runs the host code at many sizes, to see what it launches.
Landmarks find_landmarks(const Answer& answer, const Plan& plan, int warp_size,
                         const std::string& source);

}  // namespace warplab
