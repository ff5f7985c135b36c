// Draws the sizes of cases, mostly near the answer's own boundaries.
#pragma once

#include "grade/search/dice.hpp"
#include "grade/search/landmarks.hpp"

namespace warplab::search {

class SizeDrawer {
 public:
  SizeDrawer(const Landmarks& landmarks, int warp_size, Dice& dice);

  // Sets the case's sizes. They may be beyond what the lab allows.
  void draw(const Form& form, Case& test);

  // Changes one size of the case a little.
  void nudge(const Form& form, Case& test);

  // A length that means something to the answer: a warp, a block, a tile or one of its constants.
  int64_t scale();

 private:
  int64_t near_multiple_of(int64_t tile, int percent_exact);
  int64_t draw_one(const problem::Range& range);

  const Landmarks& landmarks_;
  int warp_size_;
  Dice& dice_;
  std::vector<int64_t> constants_;  // those that could be sizes
};

// The cases on both sides of each boundary, and of each large constant, by rising size.
std::vector<Case> cases_at_boundaries(const Problem& problem, const Landmarks& landmarks,
                                      int warp_size);

// Varies one size at a time: through every number of tiles, through small values while the other
// sizes are whole tiles, and up to its largest value while they are thin.
std::vector<Case> cases_along_each_size(const Problem& problem, const Landmarks& landmarks,
                                        int warp_size);

}  // namespace warplab::search
