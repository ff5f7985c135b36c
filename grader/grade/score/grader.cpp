#include "grade/score/grader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/memory.hpp"
#include "grade/score/answer_file.hpp"
#include "grade/score/attempt.hpp"
#include "grade/score/points.hpp"

namespace warplab {
namespace {

constexpr uintmax_t kLargestSource = 1 << 20;

std::optional<std::string> why_unreadable(const fs::path& file) {
  std::error_code error;
  if (!fs::exists(file, error)) return "there is no such file";
  if (!fs::is_regular_file(file, error)) return "it is not a plain file";
  if (fs::file_size(file, error) > kLargestSource)
    return fmt::format("it is larger than {} MiB", kLargestSource >> 20);
  return std::nullopt;
}

// The two widths of the ladder run side by side, and then a timed case beside the search. The
// checkers take about as much again as the buffers.
uint64_t memory_to_grade(const Problem& problem, Depth depth) {
  constexpr uint64_t kCompilersAndSmallCases = 200 << 20;
  if (depth == Depth::kQuick) return kCompilersAndSmallCases;
  const auto largest = [&](Tier tier, int warp_size) {
    uint64_t bytes = 0;
    for (const Case& test : problem.cases(tier, warp_size)) bytes = std::max(bytes, test.bytes);
    return bytes;
  };
  return 2 * kCompilersAndSmallCases +
         2 * std::max(largest(Tier::kTimed, 32),
                      largest(Tier::kLadder, 32) + largest(Tier::kLadder, 64));
}

}  // namespace

void check_baseline_card(const Lab& lab, const sim::CardProfile& profile) {
  if (lab.baseline_card.empty() || lab.baseline_card == profile.name) return;
  throw Fault(
      fmt::format("the baseline of {} was modelled on the {}, but the course's profile is of the "
                  "{}. On that card, `warplab calibrate --apply` renews every lab; without it, "
                  "`warplab grade {} --baseline` gives the lines for lab.toml",
                  lab.id, lab.baseline_card, profile.name, lab.id));
}

size_t Grader::jobs_for(const std::vector<Lab>& labs, size_t cores) {
  uint64_t most = 1;
  for (const Lab& lab : labs)
    most = std::max(most, memory_to_grade(Problem(builder_.lab_problem(lab)), options_.depth));
  return jobs_that_fit(cores, most);
}

LabReport Grader::grade_text(const Lab& lab, const std::string& kernel) {
  if (options_.speed == SpeedSource::kModelled) check_baseline_card(lab, options_.profile);
  LabReport report = attempt(builder_, lab, kernel, options_);
  report.provisional = options_.depth == Depth::kQuick || !options_.only_case.empty();
  if (!options_.only_case.empty()) return report;
  if (report.speed.source == SpeedSource::kNone) report.speed.target = lab.target;
  award_points(lab, report);
  return report;
}

LabReport Grader::grade_file(const Lab& lab, const fs::path& kernel_file) {
  if (const auto reason = why_unreadable(kernel_file)) return refusal(lab, kernel_file, *reason);
  LabReport report = grade_text(lab, read_answer(kernel_file));
  report.file = kernel_file.string();
  return report;
}

LabReport refusal(const Lab& lab, const fs::path& kernel_file, const std::string& reason) {
  LabReport report{
      .id = lab.id, .title = lab.title, .file = kernel_file, .speed = {.target = lab.target}};
  report.findings = {
      {.kind = Kind::kBuild, .message = fmt::format("cannot grade {}: {}", report.file, reason)}};
  award_points(lab, report);
  return report;
}

}  // namespace warplab
