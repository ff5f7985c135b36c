#include "grade/score/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "grade/advice/advice.hpp"
#include "grade/score/answer_file.hpp"

namespace warplab {
namespace {

void add_folder(std::vector<ShippedAnswer>& shipped_files, const Lab& lab, const fs::path& folder,
                ShippedAnswer::Role role) {
  for (const fs::path& file : answer_files_in(folder)) shipped_files.push_back({&lab, file, role});
}

// A lab that makes a kind of finding a warning expects it, and any answer may keep memory for its
// next call unless the lab says otherwise.
bool is_tolerated(const Lab& lab, const Finding& finding) {
  return finding.severity == Severity::kWarning &&
         (finding.kind == Kind::kLeak || lab.severities.has_chosen(finding.kind));
}

bool is_right_but_for_rules(const Lab& lab, const LabReport& report) {
  return report.all_cases_passed() && std::ranges::all_of(report.findings, [&](const Finding& any) {
           return any.kind == Kind::kRule || is_tolerated(lab, any);
         });
}

std::optional<std::string> check_baseline(const Lab& lab, const LabReport& report) {
  for (size_t i = 0; i < lab.parts.size(); ++i) {
    const Part& part = lab.parts[i];
    const LabReport& own = report.each_part()[i];
    if (!lab.baseline_answers(part)) continue;
    if (has_kind(own.findings, Kind::kTimeout))
      return "a baseline should end in time; if it is only slow, give the lab a least_work";
    if (!is_right_but_for_rules(lab, own)) return "a baseline should be right and clean";
    for (size_t goal = 0; goal < part.goals.size(); ++goal) {
      const Speed& speed = own.each_speed()[goal];
      if (speed.source == SpeedSource::kModelled && speed.speedup >= part.goals[goal].target)
        return "the baseline itself meets the target, so baseline_microseconds in lab.toml is out "
               "of date; `warplab grade --baseline` gives the new value";
    }
  }
  return std::nullopt;
}

// Returns a finding's cause or, for a broken rule, its counter.
std::string_view reason_for(const Finding& finding) {
  if (finding.cause != Cause::kNone) return advice::name_of(finding.cause);
  const auto counter = finding.facts.find("counter");
  return counter == finding.facts.end() ? std::string_view() : counter->second;
}

std::optional<std::string> check_mistake(const fs::path& file, const LabReport& report) {
  constexpr std::string_view kMarker = "// expect: ";
  const std::string text = to_plain_utf8(read_file(file));
  const std::string first_line = text.substr(0, text.find('\n'));
  std::string kind_name;
  std::string reason;
  if (first_line.starts_with(kMarker))
    std::istringstream(first_line.substr(kMarker.size())) >> kind_name >> reason;
  const std::optional<Kind> kind = kind_named(kind_name);
  if (!kind)
    return fmt::format("its first line should be \"{}KIND\", with a kind of finding", kMarker);
  std::set<std::string_view> reasons;
  for (const Finding& finding : report.findings) {
    if (finding.kind == *kind && finding.severity != Severity::kWarning)
      reasons.insert(reason_for(finding));
  }
  if (reasons.empty()) return fmt::format("it should get an error of the kind {}", kind_name);
  if (reason.empty() || reasons.contains(reason)) return std::nullopt;
  return fmt::format("the reason for its {} should be {}, and not {}", kind_name, reason,
                     join_with(reasons, " or "));
}

}  // namespace

std::vector<ShippedAnswer> find_shipped_answers(const Lab& lab, const fs::path& solutions_root) {
  const fs::path solutions = solutions_root / lab.id;
  std::vector<ShippedAnswer> shipped_files = {
      {&lab, lab.folder / "kernel.cu", ShippedAnswer::kSkeleton}};
  if (lab.has_baseline()) shipped_files.push_back({&lab, lab.baseline(), ShippedAnswer::kBaseline});
  shipped_files.push_back({&lab, solutions / "kernel.cu", ShippedAnswer::kValid});
  if (fs::exists(solutions / "tuned.cu"))
    shipped_files.push_back({&lab, solutions / "tuned.cu", ShippedAnswer::kTuned});
  add_folder(shipped_files, lab, solutions / "alternatives", ShippedAnswer::kValid);
  add_folder(shipped_files, lab, solutions / "mistakes", ShippedAnswer::kMistake);
  return shipped_files;
}

std::optional<std::string> check_grade(const ShippedAnswer& shipped_answer,
                                       const LabReport& report) {
  const Lab& lab = *shipped_answer.lab;
  const auto is_expected = [&](const Finding& finding) { return is_tolerated(lab, finding); };
  switch (shipped_answer.role) {
    case ShippedAnswer::kSkeleton:
      if (report.score() == 0 && report.cases != 0) return std::nullopt;
      return "a skeleton should build, and score 0";
    case ShippedAnswer::kBaseline:
      return check_baseline(lab, report);
    case ShippedAnswer::kValid:
      if (report.has_full_marks() && std::ranges::all_of(report.findings, is_expected))
        return std::nullopt;
      return "a valid answer should get full marks and no finding";
    case ShippedAnswer::kTuned:
      if (is_right_but_for_rules(lab, report)) return std::nullopt;
      return "a tuned answer should be right and clean";
    case ShippedAnswer::kMistake:
      return check_mistake(shipped_answer.file, report);
  }
  return std::nullopt;
}

}  // namespace warplab
