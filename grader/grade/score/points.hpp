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

// Fills in the times, the speedup, and the target that this card allows.
Speed compare_times(const Lab& lab, const Times& times);

int speed_points(const Lab& lab, const Speed& speed);

// Less than half the floor: the work cannot have been done.
bool is_impossibly_fast(const Speed& speed);

// Sets the three parts from the report's groups of cases, findings and speed.
void award_points(const Lab& lab, LabReport& report);

}  // namespace warplab
