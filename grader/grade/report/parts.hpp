// A lab's points, as the separate tests that platforms count.
#pragma once

#include <array>

#include "grade/report/report.hpp"

namespace warplab {

struct NamedPart : Part {
  std::string name;

  bool passed() const { return score == max_score; }
};

inline std::array<NamedPart, 3> parts_of(const LabReport& lab) {
  return {{{lab.results, "results"},
           {lab.synchronisation, "synchronisation"},
           {lab.speed_points, "speed"}}};
}

// Returns 0 until the answer is right and clean, since only then does its speed count.
inline double counted_speedup(const LabReport& lab) {
  return lab.all_cases_passed() && !has_errors(lab.findings) ? lab.speed.speedup : 0;
}

}  // namespace warplab
