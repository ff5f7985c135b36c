// Times the kit's own answers to a lab, in the model and on a GPU. These throw Fault.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

struct TimedAnswer {
  // The speed model was fitted to the variants, and is judged on those held out.
  enum Role : uint8_t { kBaseline, kSolution, kVariant, kHeldOut };

  std::string name;  // the path within the kit, and after a colon any constants that were changed
  std::string source;
  Role role;
  double modelled_seconds = 0;
  double measured_seconds = 0;
  // What was modelled. It is null if that was a smaller case than the timed one.
  std::shared_ptr<const sim::Workload> workload = {};
};

// Keeps the labs whose speed is graded in one timed case, and that have no named parts.
std::vector<Lab> timed_labs(std::vector<Lab> labs);

// Returns the baseline, then the model solution and its alternatives.
std::vector<TimedAnswer> shipped_answers(const Kit& kit, const Lab& lab);

// Adds the .cu files of `folder`, if it exists, by name. A line such as "// also: ITEMS=8 ROWS=2"
// adds the file again, with those values for its constexpr constants.
void add_answers(std::vector<TimedAnswer>& answers, const Kit& kit, const fs::path& folder,
                 TimedAnswer::Role role);

// Sets each answer's modelled_seconds and workload.
void model_answers(std::vector<TimedAnswer>& answers, Builder& builder, const Lab& lab,
                   const sim::CardProfile& profile);

// Sets each answer's measured_seconds. Returns the card's copy bandwidth, in bytes a second.
double measure_answers(std::vector<TimedAnswer>& answers, Builder& builder, const Lab& lab,
                       const Gpu& gpu);

}  // namespace warplab
