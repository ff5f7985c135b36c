// warplab grade
#include <fmt/core.h>

#include "cli/setup.hpp"
#include "release/new_lab.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"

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
std::string render_baseline_times(const Report& report) {
  std::string text;
  for (const LabReport& lab : report.labs) {
    text += fmt::format("labs/{}/lab.toml: baseline_microseconds = {}\n", lab.id,
                        baseline_microseconds(lab));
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
  const std::vector<Lab> labs = select_labs(kit.root, arguments.choices.labs);
  const fs::path answers =
      arguments.solutions ? solutions_folder(kit) : answers_folder(kit, arguments.from);
  const GradeOptions options = grade_options(kit, arguments.choices);
  Builder builder(kit, arguments.choices.frontend);
  Grader grader(builder, options);

  Report report{.seed = options.cases.seed,
                .compiler = builder.frontend_description(),
                .gpu = options.gpu ? options.gpu->name : ""};
  print(stdout, fmt::format("Checking on the simulator with {}{}.\n\n", report.compiler,
                            options.gpu ? ", and on the " + report.gpu : ""));
  const auto announce = [&](size_t index) {
    if (index < labs.size())
      show_progress(
          fmt::format("grading {} ({} of {})...", labs[index].id, index + 1, labs.size()));
  };
  announce(0);
  in_parallel(
      labs.size(),
      [&](size_t index) { return grader.grade_file(labs[index], answers / labs[index].id / file); },
      [&](size_t index, LabReport lab) {
        clear_progress();
        print(stdout, render(lab, style_for(stdout)));
        report.labs.push_back(std::move(lab));
        announce(index + 1);
      });

  print(stdout, arguments.baseline ? render_baseline_times(report)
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
