#include "grade/score/hidden_cases.hpp"

#include "grade/score/attempt.hpp"

namespace warplab {
namespace {

// An answer can put its inputs in its output, its messages and even the lines that it fails at. So
// a student learns only the kind of the first error, and of each deduction.
std::vector<Finding> concealed(const std::vector<Finding>& findings) {
  std::vector<Finding> told;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::kWarning ||
        (finding.severity == Severity::kError && has_errors(told)))
      continue;
    add_unless_known(told, {.kind = finding.kind,
                            .severity = finding.severity,
                            .message = "a hidden case shows this",
                            .explanation = "Its input is not shown. Read in lab.hpp which inputs "
                                           "the lab allows, and think which you have not tried."});
  }
  return told;
}

}  // namespace

std::optional<Problem> load_hidden_cases(Builder& builder, const Lab& lab, HiddenUse use) {
  if (!lab.has_hidden_cases || use == HiddenUse::kNever) return std::nullopt;
  if (const fs::path file = lab.hidden_folder() / "cases.cpp"; !fs::exists(file)) {
    if (use == HiddenUse::kShownIfPresent) return std::nullopt;
    throw LabFault(lab.id,
                   "its lab.toml says that it has hidden cases, and there is no " + file.string());
  }
  Problem problem(builder.hidden_problem(lab));
  problem.check_parts(lab.parts);
  return problem;
}

void add_hidden_cases(const Answer& answer, const Problem* hidden, Builder& builder,
                      const GradeOptions& options, LabReport& report) {
  if (!answer.lab.has_hidden_cases) return;
  report.groups.push_back({"hidden cases"});
  if (hidden == nullptr || !report.all_cases_passed()) return;

  // The listed cases have settled the rules and the speed.
  const Part part{.name = answer.part.name, .cases = answer.part.cases};
  const Problem problem = hidden->only(part);
  Answer same{.lab = answer.lab,
              .problem = problem,
              .builds = answer.builds,
              .grid_threads = answer.grid_threads,
              .stop = answer.stop,
              .part = part};
  LabReport own{.source = report.source};
  attempt(same, builder,
          {.cases = options.cases, .profile = options.profile, .depth = options.depth}, own);

  report.cases += own.cases;
  report.cases_passed += own.cases_passed;
  report.groups.back().state =
      own.cases_passed == own.cases ? CaseGroupResult::kRight : CaseGroupResult::kWrong;
  std::erase_if(own.findings, [&](const Finding& finding) {
    return std::ranges::any_of(report.findings,
                               [&](const Finding& known) { return same_fault(known, finding); });
  });
  for (Finding& finding : own.findings) {
    finding.where += ", a hidden case";
    finding.repeat.clear();
  }
  if (options.hidden != HiddenUse::kShownIfPresent) own.findings = concealed(own.findings);
  std::ranges::move(own.findings, std::back_inserter(report.findings));
  std::ranges::stable_sort(report.findings, {}, &Finding::severity);
}

}  // namespace warplab
