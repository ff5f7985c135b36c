// From what was observed to points.
#pragma once

#include "course/lab.hpp"
#include "grade/report/report.hpp"

namespace warplab {

struct Times {
  double seconds;
  double baseline_seconds;
  double floor_seconds;  // that the card needs just to move the data
};

// Fills in the times, the speedup, and as much of the target as this card allows.
Speed compare_times(double target, const Times& times);

int speed_points(int most, const Speed& speed);

// Less than half the floor: the work cannot have been done.
bool is_impossibly_fast(const Speed& speed);

// Sets a part's three scores from its groups of cases, findings, speeds and deductions.
void award_points(const Part& part, LabReport& report);

// Does that for the report on each of a lab's parts. A deduction is taken only once, from the
// first parts that have such a finding and the points to lose.
void award_points(const Lab& lab, std::span<LabReport> parts);

}  // namespace warplab
