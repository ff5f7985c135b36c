#include "cli/grade.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "course/selection.hpp"
#include "course/settings_editor.hpp"
#include "grade/report/console.hpp"
#include "grade/report/editor.hpp"
#include "grade/report/json.hpp"
#include "grade/report/junit.hpp"
#include "grade/score/speed.hpp"

namespace warplab {
namespace {

fs::path solutions_folder(const Kit& kit) {
  if (!fs::is_directory(kit.root / "solutions"))
    throw Fault("this copy of the course has no solutions");
  return for_display(kit.root / "solutions");
}

// Returns the lines for lab.toml, so that a lab's author can renew them without a GPU.
std::string render_baseline_times(const Lab& lab, const LabReport& report) {
  std::string text;
  for (size_t i = 0; i < lab.parts.size(); ++i) {
    if (!lab.parts[i].has_speed()) continue;
    const LabReport& part = report.each_part()[i];
    const std::string place =
        fmt::format("labs/{}/lab.toml{}", lab.id, part.part.empty() ? "" : ", part " + part.part);
    text += fmt::format("{0}: baseline_card = {1}\n{0}: baseline_microseconds = {2}\n", place,
                        toml_string(part.speed.card), baseline_microseconds(part));
  }
  return text;
}

// Shows what one case finds, as `run` would.
ExitStatus repeat_case(const GradeRequest& request, Grader& grader, const Lab& lab,
                       const fs::path& file, Report report) {
  const LabReport& own = report.labs.emplace_back(grader.grade_file(lab, file));
  clear_progress();
  const auto source_of = [&](const std::string& name) {
    return name == "kernel.cu" ? own.source : "";
  };
  const RunReport run{.exit_code = 0, .findings = own.findings};
  print(stdout, request.for_editor
                    ? render_for_editor(own)
                    : render(run, source_of, style_for(stdout).with_answer_at(own.file)));
  if (!request.json.empty()) write_file(request.json, to_json(report));
  return success_if(run.is_clean());
}

}  // namespace

ExitStatus grade_labs(const GradeRequest& request) {
  check_output_path("--json", request.json);
  check_output_path("--junit", request.junit);
  GradingChoices choices = request.choices;
  if (request.baseline) {
    if (request.solutions) throw Fault("--baseline excludes --solutions");
    choices.speed = SpeedPolicy::kModelled;
  }
  const bool repeats_case = !request.only_case.empty();
  if (repeats_case && (choices.labs.size() != 1 || !request.junit.empty()))
    throw Fault("--case takes exactly one lab, and no --junit");
  choices.quick |= repeats_case;
  const char* file = request.baseline ? "baseline.cu" : "kernel.cu";
  const Kit kit = find_kit();
  std::vector<Lab> labs = select_labs(kit.root, choices.labs);
  // The recorded time may be another card's, which must not stop it from being renewed.
  if (request.baseline) {
    for (Lab& lab : labs) lab.baseline_card.clear();
    std::erase_if(labs, [](const Lab& lab) { return !lab.has_baseline(); });
    if (labs.empty())
      throw Fault("--baseline: a lab with no [speed] needs none, and has none here");
  }
  const fs::path answers =
      request.solutions ? solutions_folder(kit) : answers_folder(kit, request.from);
  GradeOptions options = grade_options(kit, choices);
  options.on_case = show_case;
  options.only_case = request.only_case;
  options.fixes = FixUse::kUnlessKeptForHint;
  options.hidden = HiddenUse::kShownIfPresent;
  Builder builder(kit, choices.frontend);
  Grader grader(builder, options);

  Report report = start_report(options, builder);
  print(stdout, fmt::format("Checking on the simulator with {}{}.\n\n", report.compiler,
                            options.gpu ? ", and on the " + report.gpu : ""));
  if (repeats_case)
    return repeat_case(request, grader, labs[0], answers / labs[0].id / file, report);
  // Labs are graded one at a time, since each keeps several cores busy and may take a gigabyte.
  std::vector<const Lab*> graded;
  for (const Lab& lab : labs) {
    show_progress(fmt::format("building {}...", lab.id));
    try {
      report.labs.push_back(grader.grade_file(lab, answers / lab.id / file));
      graded.push_back(&lab);
      clear_progress();
      const LabReport& own = report.labs.back();
      print(stdout, request.for_editor ? render_for_editor(own)
                                       : render(own, style_for(stdout).with_answer_at(own.file)));
    } catch (const LabFault& fault) {
      report.lab_faults.emplace_back(lab.id, fault.what());
      clear_progress();
      print(stderr, fmt::format("warplab: {}\n\n", printable(fault.what())));
    }
  }

  for (size_t i = 0; request.baseline && i < graded.size(); ++i)
    print(stdout, render_baseline_times(*graded[i], report.labs[i]));
  if (!request.baseline && !graded.empty())
    print(stdout, render_summary(report, style_for(stdout)));
  if (!request.json.empty()) write_file(request.json, to_json(report));
  if (!request.junit.empty()) write_file(request.junit, to_junit(report));
  if (!report.lab_faults.empty()) return ExitStatus::kFault;
  return success_if(report.has_full_marks());
}

}  // namespace warplab
