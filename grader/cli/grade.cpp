// warplab grade
#include <fmt/core.h>

#include "cli/setup.hpp"
#include "course/settings_editor.hpp"
#include "release/new_lab.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

struct GradeArguments {
  GradingChoices choices;
  bool solutions = false;
  bool baseline = false;
  std::string from;
  std::string json;
  std::string junit;
};

fs::path solutions_folder(const Kit& kit) {
  if (!fs::is_directory(kit.root / "solutions"))
    throw Fault("this copy of the course has no solutions");
  return for_display(kit.root / "solutions");
}

// For a lab's author, who has no other way to that figure without a GPU.
std::string render_baseline_times(const std::vector<Lab>& labs, const Report& report) {
  std::string text;
  for (size_t i = 0; i < labs.size(); ++i) {
    if (!labs[i].has_speed()) continue;
    text += fmt::format("labs/{}/lab.toml: baseline_card = {}\n", labs[i].id,
                        toml_string(report.labs[i].speed.card));
    text += fmt::format("labs/{}/lab.toml: baseline_microseconds = {}\n", labs[i].id,
                        baseline_microseconds(report.labs[i]));
  }
  return text;
}

int grade(GradeArguments arguments) {
  check_output_path("--json", arguments.json);
  check_output_path("--junit", arguments.junit);
  if (arguments.baseline) {
    if (arguments.solutions) throw Fault("--baseline excludes --solutions");
    arguments.choices.speed = SpeedPolicy::kModelled;
  }
  const char* file = arguments.baseline ? "baseline.cu" : "kernel.cu";
  const Kit kit = find_kit();
  std::vector<Lab> labs = select_labs(kit.root, arguments.choices.labs);
  // This is how a baseline's time is renewed for another card.
  if (arguments.baseline) {
    for (Lab& lab : labs) lab.baseline_card.clear();
  }
  const fs::path answers =
      arguments.solutions ? solutions_folder(kit) : answers_folder(kit, arguments.from);
  GradeOptions options = grade_options(kit, arguments.choices);
  options.on_case = show_case;
  Builder builder(kit, arguments.choices.frontend);
  Grader grader(builder, options);

  Report report{.seed = options.cases.seed,
                .compiler = builder.frontend_description(),
                .gpu = options.gpu ? options.gpu->name : ""};
  print(stdout, fmt::format("Checking on the simulator with {}{}.\n\n", report.compiler,
                            options.gpu ? ", and on the " + report.gpu : ""));
  // One at a time, since a grade keeps several cores busy and may take a gigabyte.
  for (const Lab& lab : labs) {
    show_progress(fmt::format("building {}...", lab.id));
    report.labs.push_back(grader.grade_file(lab, answers / lab.id / file));
    clear_progress();
    print(stdout, render(report.labs.back(), style_for(stdout)));
  }

  print(stdout, arguments.baseline ? render_baseline_times(labs, report)
                                   : render_summary(report, style_for(stdout)));
  if (!arguments.json.empty()) write_file(arguments.json, to_json(report));
  if (!arguments.junit.empty()) write_file(arguments.junit, to_junit(report));
  return report.score() == report.max_score() ? kSuccess : kAnythingLess;
}

}  // namespace

Subcommand grade_command() {
  const auto own = std::make_shared<GradeArguments>();
  const std::vector<Option> options = {
      labs_option(own->choices.labs),
      from_option(own->from),
      {.name = "--solutions",
       .destination = &own->solutions,
       .help = "Grade the model answers",
       .excludes = "--from"},
      {.name = "--baseline",
       .destination = &own->baseline,
       .help = "Grade the baselines, and show their modelled times for lab.toml",
       .excludes = "--from"},
      {"--json", &own->json, "Also write the report as JSON", Option::kFile},
      {"--junit", &own->junit, "Also write the report as JUnit XML", Option::kFile}};
  return {"grade", "Build, check and score your labs", options + grading_options(own->choices),
          [own] { return grade(*own); }};
}

}  // namespace warplab
