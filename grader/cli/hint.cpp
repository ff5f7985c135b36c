// warplab hint
#include <fmt/core.h>

#include "cli/setup.hpp"
#include "score/hints.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

struct HintArguments {
  std::string lab;
  uint64_t level = 1;
  std::string from;
};

std::string where_it_stands(const LabReport& report) {
  if (report.score() == report.max_score())
    return fmt::format("{} has full marks, and needs no hint.\n", report.file);
  if (has_errors(report.findings))
    return render(report.findings.front(), report, style_for(stdout));
  return fmt::format(
      "{} is right, but {:.2f}x as fast as the baseline ({}); the target is {:.2f}x.\n",
      report.file, report.speed.speedup, name_of(report.speed.source), report.speed.target);
}

// The file is graded afresh, which takes a moment, so that a hint is never about an older version.
int hint(const HintArguments& arguments) {
  if (arguments.level == 0) throw Fault("--level starts at 1");
  const Kit kit = find_kit();
  const Lab lab = select_labs(kit.root, {arguments.lab}).front();
  const fs::path file = answers_folder(kit, arguments.from) / lab.id / "kernel.cu";
  Builder builder(kit, Frontend::kAuto);
  show_progress(fmt::format("grading {}...", lab.id));
  const auto grade = [&](bool quick) {
    GradeOptions options = grade_options(kit, {.quick = quick});
    options.on_case = show_case;
    return Grader(builder, options).grade_file(lab, file);
  };
  LabReport report = grade(true);
  if (!has_errors(report.findings)) report = grade(false);
  clear_progress();

  print(stdout, where_it_stands(report));
  const Hint* chosen = choose_hint(lab, report);
  if (chosen == nullptr) {
    if (report.score() < report.max_score()) print(stdout, "\nThis lab has no hint for that.\n");
    return kSuccess;
  }
  const size_t levels = chosen->texts.size();
  const size_t shown = std::min<size_t>(arguments.level, levels);
  for (size_t i = 0; i < shown; ++i)
    print(stdout,
          fmt::format("\nHint {} of {}:\n{}", i + 1, levels, wrapped(chosen->texts[i], "  ")));
  if (shown < levels)
    print(stdout, fmt::format("\nFor a stronger one, add --level {}\n", shown + 1));
  return kSuccess;
}

}  // namespace

Subcommand hint_command() {
  const auto own = std::make_shared<HintArguments>();
  return {"hint",
          "Get a hint for the first thing that is wrong with a lab",
          {{.name = "LAB",
            .destination = &own->lab,
            .help = "A number, a name or a path: 2, 02-tree-reduction",
            .names = Option::kLab,
            .required = true},
           {"--level", &own->level, "How much to give away, from 1 up"},
           from_option(own->from)},
          [own] { return hint(*own); }};
}

}  // namespace warplab
