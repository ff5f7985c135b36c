#include "grade/score/grader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "base/fault.hpp"
#include "base/memory.hpp"
#include "grade/fix/fix.hpp"
#include "grade/score/answer_file.hpp"
#include "grade/score/attempt.hpp"
#include "grade/score/harness_faults.hpp"
#include "grade/score/hidden_cases.hpp"
#include "grade/score/points.hpp"
#include "grade/score/speed.hpp"
#include "grade/score/totals.hpp"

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
  return 2 * kCompilersAndSmallCases + 4 * problem.host_bytes() +
         2 * std::max(largest(Tier::kTimed, 32),
                      largest(Tier::kLadder, 32) + largest(Tier::kLadder, 64));
}

std::vector<LabReport> blank_reports(const Lab& lab, const std::string& file,
                                     const std::string& source) {
  std::vector<LabReport> reports;
  for (const Part& part : lab.parts) {
    reports.push_back(
        {.id = lab.id,
         .title = lab.title,
         .file = file,
         .source = source,
         .part = part.name,
         .synchronisation_name = part.synchronisation_name,
         .hidden_cases = lab.has_hidden_cases ? HiddenCases::kLeftOut : HiddenCases::kNone});
    set_speeds(reports.back(), untimed_speeds(part));
  }
  return reports;
}

// Returns the build for 32 lanes, and then that for 64 if it is wanted.
Built<std::vector<SimulatorBuild>> build_answer(Builder& builder, const Lab& lab,
                                                const std::string& kernel, bool has_64_lanes) {
  const std::shared_ptr<AnswerBudget> budget = builder.new_budget(lab);
  std::future<Built<SimulatorBuild>> wide;
  if (has_64_lanes) {
    wide = std::async(std::launch::async,
                      [&] { return builder.lab_for_simulator(lab, kernel, 64, false, budget); });
  }
  std::vector<Built<SimulatorBuild>> built = {
      builder.lab_for_simulator(lab, kernel, 32, true, budget)};
  if (has_64_lanes) built.push_back(wide.get());
  std::vector<SimulatorBuild> builds;
  for (Built<SimulatorBuild>& one : built) {
    if (auto* failure = std::get_if<Finding>(&one)) {
      if (!builds.empty()) failure->where = "only at warp width 64";
      return *failure;
    }
    builds.push_back(std::get<SimulatorBuild>(std::move(one)));
  }
  return builds;
}

struct AttemptedPart {
  Answer answer;
  LabReport& report;
  Failures failures;

  // A run that shows the first finding, or null.
  const Run* failing_run() const {
    return report.findings.empty() ? nullptr : failures.run_showing(report.findings.front());
  }
};

void add_fixes(Builder& builder, const GradeOptions& options, const Lab& lab,
               const std::vector<LabReport>& reports, const std::vector<AttemptedPart>& parts) {
  if (options.fixes == FixUse::kNever ||
      (options.fixes == FixUse::kUnlessKeptForHint && lab.keeps_fixes_for_hint))
    return;
  for (const auto& [answer, report, failures] : parts) {
    if (std::ranges::none_of(report.findings, fix::is_worth_trying)) continue;
    if (options.before_fixes) options.before_fixes(sum_of_parts(reports));
    fix::try_on_answer(builder, answer, reader_of(answer, options), failures.listed,
                       failures.broken_rules, report);
  }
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
  for (const Lab& lab : labs) {
    try {
      most = std::max(most, memory_to_grade(Problem(builder_.lab_problem(lab)), options_.depth));
    } catch (const LabFault&) {
      continue;  // its first grade reports that, and takes no memory
    }
  }
  return jobs_that_fit(cores, most);
}

void Grader::grade_parts(const Lab& lab, std::vector<LabReport>& reports) {
  const bool has_64_lanes = options_.has_64_lanes && !lab.allows_libraries;
  auto library = std::async(std::launch::async, [&] { return builder_.lab_problem(lab); });
  auto built = build_answer(builder_, lab, reports.front().source, has_64_lanes);
  const Problem whole(library.get());
  whole.check_parts(lab.parts);
  const bool repeats_case = !options_.only_case.empty();
  const std::optional<Problem> hidden =
      load_hidden_cases(builder_, lab, repeats_case ? HiddenUse::kNever : options_.hidden);
  for (LabReport& report : reports) {
    report.provisional = options_.depth == Depth::kQuick || repeats_case;
    report.has_64_lanes = has_64_lanes;
    if (hidden) report.hidden_cases = HiddenCases::kCounted;
    if (const auto* failure = std::get_if<Finding>(&built)) report.findings = {*failure};
  }
  if (std::holds_alternative<Finding>(built)) {
    if (!repeats_case) award_points(lab, reports);
    return;
  }

  std::vector<SimulatorBuild>& builds = std::get<0>(built);
  std::mutex progress;
  const auto on_case = [&](const Case& test) {
    const std::lock_guard lock(progress);
    if (options_.on_case) options_.on_case(lab, test);
  };
  std::deque<Problem> problems;
  std::vector<AttemptedPart> attempted;
  for (size_t i = 0; i < lab.parts.size(); ++i) {
    const Part& part = lab.parts[i];
    if (repeats_case &&
        &part != &part_of(lab, parse_cases(whole, options_.only_case, 32)[0].back()))
      continue;
    const Problem& problem = problems.emplace_back(whole.only(part));
    Answer answer{.lab = lab,
                  .problem = problem,
                  .builds = {&builds.front(), has_64_lanes ? &builds.back() : nullptr},
                  .stop = options_.stop,
                  .on_case = on_case,
                  .part = part};
    Failures failures = attempt(answer, builder_, options_, reports[i]);
    attempted.push_back({answer, reports[i], std::move(failures)});
    if (const Run* failing = attempted.back().failing_run())
      check_harness(answer, builder_, *failing, reports[i].findings.front());
    add_hidden_cases(answer, hidden ? &*hidden : nullptr, builder_, options_, reports[i]);

    // Host code that hangs in one part must not use up the time of the next.
    const std::shared_ptr<AnswerBudget> budget = builder_.new_budget(lab);
    for (SimulatorBuild& build : builds) build.budget = budget;
  }
  if (!repeats_case) award_points(lab, reports);
  add_fixes(builder_, options_, lab, reports, attempted);

  std::multimap<Severity, const Run*> failing_runs;
  for (const AttemptedPart& part : attempted) {
    if (const Run* failing = part.failing_run())
      failing_runs.emplace(part.report.findings.front().severity, failing);
  }
  if (options_.on_failure && !failing_runs.empty())
    options_.on_failure(*failing_runs.begin()->second);
}

LabReport Grader::grade_text(const Lab& lab, const std::string& kernel) {
  if (options_.speed == SpeedSource::kModelled) check_baseline_card(lab, options_.profile);
  std::vector<LabReport> parts = blank_reports(lab, "kernel.cu", kernel);
  grade_parts(lab, parts);
  return sum_of_parts(std::move(parts));
}

LabReport Grader::grade_file(const Lab& lab, const fs::path& kernel_file) {
  if (const auto reason = why_unreadable(kernel_file)) return refusal(lab, kernel_file, *reason);
  LabReport report = grade_text(lab, read_answer(kernel_file));
  report.file = kernel_file.string();
  return report;
}

LabReport refusal(const Lab& lab, const fs::path& kernel_file, const std::string& reason) {
  std::vector<LabReport> parts = blank_reports(lab, kernel_file, "");
  for (LabReport& part : parts) {
    part.findings = {
        {.kind = Kind::kBuild, .message = fmt::format("cannot grade {}: {}", part.file, reason)}};
  }
  award_points(lab, parts);
  return sum_of_parts(std::move(parts));
}

}  // namespace warplab
