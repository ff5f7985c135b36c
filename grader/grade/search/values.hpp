// Draws input values at the edges of their kind, and arranges them at the scale of a lane, a warp,
// a tile or the whole input.
#pragma once

#include "grade/search/sizes.hpp"

namespace warplab::search {

class ValueDrawer {
 public:
  ValueDrawer(const Landmarks& landmarks, SizeDrawer& sizes, Dice& dice)
      : landmarks_(landmarks), sizes_(sizes), dice_(dice) {}

  // Sets the parameters that are numbers, and not sizes.
  void draw_numbers(const Form& form, Case& test);

  // A pattern that the case already has gets one more layer.
  // The patterns may give a sum that the lab does not allow, but no single value that it does not.
  void draw_patterns(const Problem& problem, const Form& form, Case& test);

 private:
  struct Target {
    const problem::Elements& elements;
    int64_t length;
    std::vector<int64_t> numbers;  // the case's parameters of that kind
    std::vector<int64_t> sizes;
  };

  Pattern draw_pattern(const Target& target);
  Layer draw_values(const Target& target);
  void place(const Target& target, Layer& layer);
  int64_t draw_length(const Target& target);
  double draw_edge(const Target& target);
  double draw_any_edge(const Target& target);

  const Landmarks& landmarks_;
  SizeDrawer& sizes_;
  Dice& dice_;
};

// Cases of a few tiles, in which one edge fills the input, or stands first with nothing after it.
// Every element, or every running total, then has that value.
std::vector<Case> cases_of_one_value(const Problem& problem, const Landmarks& landmarks,
                                     int warp_size);

}  // namespace warplab::search
