// A lab's points, as the separate tests that platforms count.
#pragma once

#include <array>

#include "grade/report/report.hpp"

namespace warplab {

struct NamedScore : Score {
  std::string name;

  bool passed() const { return score == max_score; }
};

// These names are the same in every lab, since programs read them.
inline std::array<NamedScore, 3> three_scores_of(const LabReport& lab) {
  return {{{lab.results, "results"},
           {lab.synchronisation, "synchronisation"},
           {lab.speed_points, "speed"}}};
}

// The three scores of each part, with names such as "row-max: results".
inline std::vector<NamedScore> all_scores_of(const LabReport& lab) {
  std::vector<NamedScore> scores;
  for (const LabReport& part : lab.each_part()) {
    for (const NamedScore& own : three_scores_of(part))
      scores.emplace_back(own).name.insert(0, part.part.empty() ? "" : part.part + ": ");
  }
  return scores;
}

// "07-softmax", or for a part "07-softmax: row-max".
inline std::string full_name_of(const LabReport& lab) {
  return lab.part.empty() ? lab.id : lab.id + ": " + lab.part;
}

// Returns 0 until the answer is right and clean, since only then does its speed count.
inline double counted_speedup(const LabReport& lab) {
  return lab.is_clean() ? lab.speed.speedup : 0;
}

}  // namespace warplab
