#include "grade/score/points.hpp"

#include <algorithm>

namespace warplab {
namespace {

// The target never asks for a time below this multiple of the time to copy the lab's bytes.
constexpr double kFloorMargin = 1.15;

}  // namespace

int speed_points(const Lab& lab, const Speed& speed) {
  const int most = lab.points.speed;
  // On a card whose baseline is close to the floor, the target can be 1x or less.
  if (speed.speedup >= speed.target) return most;
  if (speed.speedup <= 1) return 0;
  return static_cast<int>(most * (speed.speedup - 1) / (speed.target - 1));
}

Speed compare_times(const Lab& lab, const Times& times) {
  return {.seconds = times.seconds,
          .baseline_seconds = times.baseline_seconds,
          .floor_seconds = times.floor_seconds,
          .speedup = times.baseline_seconds / times.seconds,
          .target =
              std::min(lab.target, times.baseline_seconds / (kFloorMargin * times.floor_seconds))};
}

bool is_impossibly_fast(const Speed& speed) { return speed.seconds < speed.floor_seconds / 2; }

void award_points(const Lab& lab, LabReport& report) {
  const Points& most = lab.points;
  const bool right = report.all_cases_passed();
  const bool clean = right && !has_errors(report.findings);
  // If nothing is wrong, a group that was not run has not been failed either.
  const auto earned =
      std::ranges::count(report.groups, CaseGroupResult::kRight, &CaseGroupResult::state);
  const auto groups = std::max<int64_t>(1, std::ssize(report.groups));
  report.results = {right ? most.results : static_cast<int>(most.results * earned / groups),
                    most.results};
  report.synchronisation = {clean ? most.synchronisation : 0, most.synchronisation};
  const bool is_timed = report.speed.source != SpeedSource::kNone;
  report.speed_points = {clean && is_timed ? speed_points(lab, report.speed) : 0, most.speed};
}

}  // namespace warplab
