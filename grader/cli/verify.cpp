// warplab verify
#include "score/verify.hpp"

#include <fmt/core.h>

#include "cli/setup.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"

namespace warplab {
namespace {

int verify(const GradingChoices& choices) {
  const Kit kit = find_kit();
  if (!fs::is_directory(kit.root / "solutions"))
    throw Fault("this copy of the course has no solutions to verify");
  const std::vector<Lab> labs = select_labs(kit.root, choices.labs);
  std::vector<Specimen> specimens;
  for (const Lab& lab : labs) {
    const std::vector<Specimen> found = find_specimens(lab, kit.root / "solutions");
    specimens.insert(specimens.end(), found.begin(), found.end());
  }

  const GradeOptions options = grade_options(kit, choices);
  Builder builder(kit, choices.frontend);
  Grader grader(builder, options);
  size_t failures = 0;
  in_parallel(
      specimens.size(),
      [&](size_t index) { return grader.grade_file(*specimens[index].lab, specimens[index].file); },
      [&](size_t index, const LabReport& report) {
        const std::optional<std::string> complaint = check_grade(specimens[index], report);
        const std::string speed =
            report.speed.source == SpeedSource::kNone
                ? ""
                : fmt::format(", {:.2f}x {}", report.speed.speedup, name_of(report.speed.source));
        print(stdout, fmt::format("{:<7}{}: {}/{}{}\n", complaint ? "WRONG" : "ok",
                                  specimens[index].file.lexically_relative(kit.root).string(),
                                  report.score(), report.max_score(), speed));
        if (!complaint) return;
        ++failures;
        print(stdout, fmt::format("       {}, but it gets:\n\n{}", *complaint,
                                  render(report, style_for(stdout))));
      });
  print(stdout, fmt::format("{} of {} answers get the grade that they should (seed {}, {})\n",
                            specimens.size() - failures, specimens.size(), options.cases.seed,
                            builder.frontend_description()));
  return failures == 0 ? kSuccess : kAnythingLess;
}

}  // namespace

Subcommand verify_command() {
  const auto own = std::make_shared<GradingChoices>(GradingChoices{.backend = Backend::kSimulator});
  return {"verify", "Check that every shipped answer gets the grade that it should",
          std::vector{labs_option(own->labs)} + grading_options(*own),
          [own] { return verify(*own); }};
}

}  // namespace warplab
