#include "grade/score/totals.hpp"

#include <cmath>

namespace warplab {
namespace {

Speed mean_speed(const std::vector<Speed>& speeds) {
  const auto mean_of = [&](double Speed::*field) {
    double logarithms = 0;
    for (const Speed& speed : speeds) logarithms += std::log(speed.*field);
    return std::exp(logarithms / static_cast<double>(speeds.size()));
  };
  const Speed& first = speeds.front();
  if (std::ranges::count(speeds, first.source, &Speed::source) != std::ssize(speeds))
    return {.target = mean_of(&Speed::target)};
  return {.source = first.source,
          .card = first.card,
          .seconds = mean_of(&Speed::seconds),
          .baseline_seconds = mean_of(&Speed::baseline_seconds),
          .floor_seconds = mean_of(&Speed::floor_seconds),
          .spread = std::ranges::max(speeds, {}, &Speed::spread).spread,
          .speedup = mean_of(&Speed::speedup),
          .target = mean_of(&Speed::target)};
}

void add_part(LabReport& lab, const LabReport& part) {
  for (Score LabReport::*score :
       {&LabReport::results, &LabReport::synchronisation, &LabReport::speed_points}) {
    (lab.*score).score += (part.*score).score;
    (lab.*score).max_score += (part.*score).max_score;
  }
  lab.cases += part.cases;
  lab.cases_passed += part.cases_passed;
  lab.cases_left_out += part.cases_left_out;
  if (!part.largest_case.empty()) lab.largest_case = part.largest_case;
  if (lab.output.empty()) lab.output = part.output;
  for (const CaseGroupResult& group : part.groups)
    lab.groups.push_back({part.part + ": " + group.name, group.state});
  for (Finding finding : part.findings) {
    if (finding.kind != Kind::kBuild)
      finding.where.insert(0, "in " + part.part + (finding.where.empty() ? "" : "; "));
    // Without lines to tell them by, two findings are one only if the whole file is at fault.
    if (finding.kind == Kind::kBuild || !finding.sites.empty())
      add_unless_known(lab.findings, finding);
    else
      lab.findings.push_back(finding);
  }
  std::erase_if(lab.unreached_lines,
                [&](int line) { return std::ranges::count(part.unreached_lines, line) == 0; });
}

}  // namespace

void set_speeds(LabReport& report, std::vector<Speed> speeds) {
  const bool are_several = speeds.size() > 1;
  report.speed = are_several ? mean_speed(speeds) : speeds.empty() ? Speed{.target = 1} : speeds[0];
  report.speeds = are_several ? std::move(speeds) : std::vector<Speed>();
}

LabReport sum_of_parts(std::vector<LabReport> parts) {
  const LabReport& first = parts.front();
  if (first.part.empty()) return first;
  LabReport lab{.id = first.id,
                .title = first.title,
                .file = first.file,
                .source = first.source,
                .provisional = first.provisional,
                .unreached_lines = first.unreached_lines,
                .hidden_cases = first.hidden_cases};
  std::vector<Speed> speeds;
  for (LabReport& part : parts) {
    add_part(lab, part);
    if (part.speed_points.max_score != 0)
      std::ranges::copy(part.each_speed(), std::back_inserter(speeds));
    part.unreached_lines.clear();  // another part may reach them
  }
  std::ranges::stable_sort(lab.findings, {}, &Finding::severity);
  set_speeds(lab, std::move(speeds));
  lab.parts = std::move(parts);
  return lab;
}

}  // namespace warplab
