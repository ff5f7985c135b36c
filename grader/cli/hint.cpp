#include "cli/hint.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/fix/fix.hpp"
#include "grade/report/console.hpp"
#include "grade/score/hints.hpp"

namespace warplab {
namespace {

std::string describe_status(const LabReport& report) {
  if (report.has_full_marks())
    return fmt::format("{} has full marks, and needs no hint.\n", report.file);
  const LabReport& part = *std::ranges::find(report.each_part(), false, &LabReport::has_full_marks);
  if (!part.findings.empty() && part.findings.front().severity != Severity::kWarning)
    return render(part.findings.front(), report, style_for(stdout).with_answer_at(report.file));
  return fmt::format(
      "{} is right, but {:.2f}x as fast as the baseline ({}); the target is {:.2f}x.\n",
      report.file, part.speed.speedup, name_of(part.speed.source), part.speed.target);
}

}  // namespace

// The file is graded afresh, which takes a moment, so that a hint is never about an older version.
ExitStatus give_hint(const HintRequest& request) {
  if (request.level == 0) throw Fault("--level starts at 1");
  const Kit kit = find_kit();
  const Lab lab = select_labs(kit.root, {request.lab}).front();
  const fs::path file = answers_folder(kit, request.from) / lab.id / "kernel.cu";
  Builder builder(kit, Frontend::kAuto);
  show_progress(fmt::format("grading {}...", lab.id));
  const auto grade = [&](bool quick, FixUse fixes) {
    GradeOptions options = grade_options(kit, {.quick = quick});
    options.on_case = show_case;
    options.fixes = fixes;
    return Grader(builder, options).grade_file(lab, file);
  };
  LabReport report = grade(true, FixUse::kUnlessKeptForHint);
  if (!has_errors(report.findings)) report = grade(false, FixUse::kUnlessKeptForHint);
  const Hint* chosen = choose_hint(lab, report);
  std::vector<std::string> texts = chosen != nullptr ? chosen->texts : std::vector<std::string>();
  // A fix that the lab keeps back is the last and strongest hint.
  if (lab.keeps_fixes_for_hint && std::ranges::any_of(report.findings, fix::is_worth_trying)) {
    for (const Finding& finding : grade(report.provisional, FixUse::kAlways).findings) {
      if (!finding.fix.empty()) texts.push_back(finding.explanation);
    }
  }
  clear_progress();

  print(stdout, describe_status(report));
  if (texts.empty()) {
    if (!report.has_full_marks()) print(stdout, "\nThis lab has no hint for that.\n");
    return ExitStatus::kSuccess;
  }
  const size_t levels = texts.size();
  const size_t shown = std::min<size_t>(request.level, levels);
  for (size_t i = 0; i < shown; ++i)
    print(stdout, fmt::format("\nHint {} of {}:\n{}", i + 1, levels, wrapped(texts[i], "  ")));
  if (shown < levels)
    print(stdout, fmt::format("\nFor a stronger one, add --level {}\n", shown + 1));
  return ExitStatus::kSuccess;
}

}  // namespace warplab
