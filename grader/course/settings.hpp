// What the instructor has fixed for the whole course, in course.toml.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace warplab {

enum class SpeedPolicy : uint8_t {
  kAuto,  // measured where there is a GPU, else modelled
  kMeasured,
  kModelled,
};

// The releases of clang that the grader looks for, and that a course may name.
constexpr int kOldestClang = 14;
constexpr int kNewestClang = 40;

struct CourseSettings {
  SpeedPolicy speed = SpeedPolicy::kAuto;
  fs::path profile;                    // the file that describes the modelled card
  std::vector<std::string> labs = {};  // folder names or numbers; empty if the file lists none
  std::string compiler = {};           // "clang-19" or "nvcc"; empty if any will do
  bool has_64_lanes = true;            // whether answers must be right at that width as well as 32
};

// Returns the defaults if `root` has no course.toml. Throws Fault.
CourseSettings load_course_settings(const fs::path& root);

// Returns a random seed. It has at most six digits, since people type it in to repeat a grade.
uint64_t fresh_seed();

}  // namespace warplab
