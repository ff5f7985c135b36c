// What the instructor has fixed for the whole course, in course.toml.
#pragma once

#include <vector>

#include "system/files.hpp"

namespace warplab {

enum class SpeedPolicy : uint8_t {
  kAuto,  // measured where there is a GPU, else modelled
  kMeasured,
  kModelled,
};

struct CourseSettings {
  SpeedPolicy speed = SpeedPolicy::kAuto;
  fs::path profile;                    // of the card that is modelled
  std::vector<std::string> labs = {};  // their folders' names or numbers; empty if it has no list
};

// Without a course.toml in `root`, the defaults. Throws Fault.
CourseSettings load_course_settings(const fs::path& root);

// Short, since people type it.
uint64_t fresh_seed();

}  // namespace warplab
