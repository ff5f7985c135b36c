// Moves a course to another card, by writing the card's profile, naming it in course.toml, and
// updating the baseline time and the target in each lab.toml.
#pragma once

#include "course/lab.hpp"
#include "simulator/cost/profile.hpp"

namespace warplab {

struct LabCalibration {
  fs::path folder;
  double baseline_seconds;
  std::optional<double> target;  // if empty, the lab keeps its old target
};

// Returns the speedup that a lab should ask for, given that of its slowest valid answer. Returns
// nothing if that answer is hardly faster than the baseline.
std::optional<double> target_for(double least_speedup);

// Returns the files that it wrote. If one of them cannot be edited, it throws Fault before it
// writes any.
std::vector<fs::path> apply_calibration(const fs::path& root, const fs::path& profile_file,
                                        const sim::CardProfile& profile,
                                        const std::vector<LabCalibration>& labs);

}  // namespace warplab
