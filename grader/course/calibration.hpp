// Takes a course to another card: the profile that it names, and each lab's figures.
#pragma once

#include "course/lab.hpp"
#include "simulator/cost/profile.hpp"

namespace warplab {

struct LabFigures {
  fs::path folder;
  double baseline_seconds;
  std::optional<double> target;  // nothing keeps the old one
};

// `least_speedup` is the slowest valid answer's. Nothing if that is hardly faster than the
// baseline.
std::optional<double> target_for(double least_speedup);

// Returns the files that it wrote. Throws Fault before it writes any, if one cannot be edited.
std::vector<fs::path> apply_calibration(const fs::path& root, const fs::path& profile_file,
                                        const sim::CardProfile& profile,
                                        const std::vector<LabFigures>& labs);

}  // namespace warplab
