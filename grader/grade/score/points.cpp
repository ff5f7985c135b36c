#include "grade/score/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace warplab {
namespace {

// The target never asks for a time below this multiple of the time to copy the lab's bytes.
constexpr double kFloorMargin = 1.15;

// Divides whole points among `count` things as evenly as possible.
int share_of(int points, size_t index, size_t count) {
  return static_cast<int>(points * (index + 1) / count - points * index / count);
}

// Returns how many of the points there were to lose.
int lose(Score& score, int points, std::string reason) {
  points = std::min(points, score.score);
  if (points > 0) score.losses.push_back({points, std::move(reason)});
  score.score -= points;
  return points;
}

Score score_results(int most, const LabReport& report) {
  Score score{most, most};
  // If nothing is wrong, a group that was not run has not been failed either.
  if (report.all_cases_passed()) return score;
  if (report.cases == 0) lose(score, most, "there is no program to run");
  const size_t groups = report.groups.size();
  const size_t missed = groups - report.right_groups();
  const int lost = most - static_cast<int>(most * (groups - missed) / std::max<size_t>(groups, 1));
  size_t index = 0;
  for (const CaseGroupResult& group : report.groups) {
    if (group.state == CaseGroupResult::kRight) continue;
    lose(score, share_of(lost, index++, missed),
         group.name + (group.state == CaseGroupResult::kWrong
                           ? ": one is wrong, or does not end"
                           : ": these count once the groups above them are right"));
  }
  return score;
}

// Names the errors that are broken rules, or else all the others.
std::string errors_in(const LabReport& report, bool of_rules) {
  std::set<std::string_view> names;
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::kError || (finding.kind == Kind::kRule) != of_rules) continue;
    const auto counter = finding.facts.find("counter");
    names.insert(counter == finding.facts.end() ? name_of(finding.kind)
                                                : std::string_view(counter->second));
  }
  return join_with(names, ", ");
}

// Unless the lab says otherwise, it is half of the points for synchronisation, and lifts no score
// above half of the part's points.
int partial_credit(const Part& part, int for_results) {
  const int room = std::max(0, part.points.total() / 2 - for_results);
  return part.partial_credit.value_or(std::min(part.points.synchronisation / 2, room));
}

Score score_synchronisation(const Part& part, const LabReport& report) {
  const int most = part.points.synchronisation;
  Score score{most, most};
  if (report.is_clean()) return score;
  const std::string faults = errors_in(report, false);
  if (!report.all_cases_passed() && report.right_groups() == 0) {
    lose(score, most, "no group of cases is right yet");
  } else if (const std::string rules = errors_in(report, true); !rules.empty()) {
    lose(score, most, "a rule is broken: " + rules);
  } else if (!report.rules_were_checked) {
    lose(score, most, "the rules cannot be checked, since the call does too little at full size");
  } else {
    lose(score, most - partial_credit(part, report.results.score),
         faults.empty() ? "a case does not end" : "there is an error: " + faults);
  }
  return score;
}

Score score_speed(int most, const LabReport& report) {
  Score score{most, most};
  if (!report.is_clean()) {
    lose(score, most, "speed counts once every case is right, and there is no error");
    return score;
  }
  const std::span<const Speed> speeds = report.each_speed();
  for (size_t i = 0; i < speeds.size(); ++i) {
    const Speed& speed = speeds[i];
    const int share = share_of(most, i, speeds.size());
    if (speed.source == SpeedSource::kNone) {
      lose(score, share, "it is too slow to be timed");
      continue;
    }
    lose(score, share - speed_points(share, speed),
         fmt::format("{:.2f}x is short of the target of {:.2f}x{}", speed.speedup, speed.target,
                     speeds.size() == 1 ? "" : ", for " + speed.timed_case));
  }
  return score;
}

// Returns how many points there were to take.
int deduct(LabReport& report, const Deduction& deduction) {
  int left = deduction.points;
  for (Score* score : {&report.synchronisation, &report.speed_points, &report.results})
    left -=
        lose(*score, left, fmt::format("this lab's deduction for: {}", name_of(deduction.kind)));
  return deduction.points - left;
}

}  // namespace

int speed_points(int most, const Speed& speed) {
  // On a card whose baseline is close to the floor, the target can be 1x or less.
  if (speed.speedup >= speed.target) return most;
  if (speed.speedup <= 1) return 0;
  return static_cast<int>(most * (speed.speedup - 1) / (speed.target - 1));
}

Speed compare_times(double target, const Times& times) {
  return {
      .seconds = times.seconds,
      .baseline_seconds = times.baseline_seconds,
      .floor_seconds = times.floor_seconds,
      .speedup = times.baseline_seconds / times.seconds,
      .target = std::min(target, times.baseline_seconds / (kFloorMargin * times.floor_seconds))};
}

bool is_impossibly_fast(const Speed& speed) { return speed.seconds < speed.floor_seconds / 2; }

void award_points(const Part& part, LabReport& report) {
  report.results = score_results(part.points.results, report);
  report.synchronisation = score_synchronisation(part, report);
  report.speed_points = score_speed(part.points.speed, report);
  for (const Deduction& deduction : report.deductions) deduct(report, deduction);
}

void award_points(const Lab& lab, std::span<LabReport> parts) {
  std::map<Kind, int> left = lab.deductions;
  for (size_t i = 0; i < parts.size(); ++i) {
    LabReport& report = parts[i];
    award_points(lab.parts[i], report);
    for (auto& [kind, points] : left) {
      const bool applies = std::ranges::any_of(report.findings, [own = kind](const Finding& any) {
        return any.kind == own && any.severity == Severity::kDeduction;
      });
      if (applies)
        points -= deduct(report, report.deductions.emplace_back(Deduction{kind, points}));
    }
  }
}

}  // namespace warplab
