// A term's policy: deadlines, weights, and what lateness costs. docs/term.md describes the file.
#pragma once

#include <ctime>
#include <map>
#include <optional>

#include "base/files.hpp"

namespace warplab::classroom {

struct LabPolicy {
  std::optional<time_t> due;
  double weight = 1;
  double written_points = 0;
  std::string column;  // its title on Canvas and Moodle, if that is not the lab's name
};

struct Term {
  time_t grace_seconds = 0;
  double percent_per_day = 0;
  int free_days = 0;
  std::map<std::string, LabPolicy> labs;
};

// Throws Fault, with the file and the line.
Term read_term(const fs::path& file, const fs::path& kit_root);

}  // namespace warplab::classroom
