// warplab grade
#include <fmt/core.h>

#include "cli/setup.hpp"
#include "report/json.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"

namespace warplab {
namespace {

struct GradeArguments {
  GradingChoices choices;
  bool solutions = false;
  std::string from;
  std::string json;
};

fs::path solutions_folder(const Kit& kit) {
  if (!fs::is_directory(kit.root / "solutions"))
    throw Fault("this copy of the course has no solutions");
  return for_display(kit.root / "solutions");
}

int grade(const GradeArguments& arguments) {
  check_output_path("--json", arguments.json);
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
      [&](size_t index) {
        return grader.grade_file(labs[index], answers / labs[index].id / "kernel.cu");
      },
      [&](size_t index, LabReport lab) {
        clear_progress();
        print(stdout, render(lab, style_for(stdout)));
        report.labs.push_back(std::move(lab));
        announce(index + 1);
      });

  print(stdout, render_summary(report, style_for(stdout)));
  if (!arguments.json.empty()) write_file(arguments.json, to_json(report));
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
      {"--json", &own->json, "Also write the report as JSON", Option::kFile}};
  return {"grade", "Build, check and score your labs", options + grading_options(own->choices),
          [own] { return grade(*own); }};
}

}  // namespace warplab
