#include "release/verify_labs.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"
#include "grade/score/mutants.hpp"
#include "grade/score/verify.hpp"
#include "grade/search/untried.hpp"

namespace warplab {
namespace {

using GradeOrFault = std::variant<LabReport, LabFault>;

// ", 1.80x modelled", with a speedup for each timed case.
std::string speedups_of(const LabReport& report) {
  std::string text;
  SpeedSource source = SpeedSource::kNone;
  for (const Speed& speed : report.each_speed()) {
    if (speed.source == SpeedSource::kNone) continue;
    text += fmt::format(", {:.2f}x", speed.speedup);
    source = speed.source;
  }
  return text.empty() ? text : fmt::format("{} {}", text, name_of(source));
}

LabReport grade_shipped(const ShippedAnswer& answer, Builder& builder, GradeOptions options) {
  const auto grade = [&] { return Grader(builder, options).grade_file(*answer.lab, answer.file); };
  if (answer.role != ShippedAnswer::kMistake) return grade();
  // A mistake may show only in the large cases, and needs to run no further than that.
  options.depth = Depth::kFirstError;
  LabReport report = grade();
  if (options.has_64_lanes || !check_grade(answer, report)) return report;
  // Some are mistakes only with 64 lanes, which this course has left out.
  options.has_64_lanes = true;
  LabReport wide = grade();
  return check_grade(answer, wide) ? report : wide;
}

ExitStatus verify_answers(const Kit& kit, const std::vector<Lab>& labs, Builder& builder,
                          const GradeOptions& options) {
  std::vector<ShippedAnswer> shipped_files;
  for (const Lab& lab : labs) {
    const std::vector<ShippedAnswer> found = find_shipped_answers(lab, kit.root / "solutions");
    shipped_files.insert(shipped_files.end(), found.begin(), found.end());
  }

  const auto grade = [&](size_t index) -> GradeOrFault {
    try {
      return grade_shipped(shipped_files[index], builder, options);
    } catch (const LabFault& fault) {
      return fault;
    }
  };
  size_t failures = 0;
  std::set<const Lab*> broken_labs;
  const auto check = [&](size_t index, const GradeOrFault& outcome) {
    if (const auto* fault = std::get_if<LabFault>(&outcome)) {
      ++failures;
      if (broken_labs.insert(shipped_files[index].lab).second)
        print(stderr, fmt::format("warplab: {}\n", printable(fault->what())));
      return;
    }
    const auto& report = std::get<LabReport>(outcome);
    const std::optional<std::string> complaint = check_grade(shipped_files[index], report);
    print(stdout, fmt::format("{:<7}{}: {}/{}{}\n", complaint ? "WRONG" : "ok",
                              shipped_files[index].file.lexically_relative(kit.root).string(),
                              report.score(), report.max_score(), speedups_of(report)));
    if (!complaint) return;
    ++failures;
    print(stdout, fmt::format("       {}, but it gets:\n\n{}", *complaint,
                              render(report, style_for(stdout))));
  };
  in_parallel(shipped_files.size(), grade, check,
              Grader(builder, {}).jobs_for(labs, usable_cores()));
  print(stdout, fmt::format("{} of {} answers get the grade that they should (seed {}, {})\n",
                            shipped_files.size() - failures, shipped_files.size(),
                            options.cases.seed, builder.frontend_description()));
  return broken_labs.empty() ? success_if(failures == 0) : ExitStatus::kFault;
}

// Prints the mutants that no case catches. Returns false if the model answer itself has an error.
bool list_survivors(const Kit& kit, const Lab& lab, Builder& builder, GradeOptions options) {
  const fs::path file = fs::path("solutions") / lab.id / "kernel.cu";
  std::vector<Case> tried;
  GradeOptions noting = options;
  noting.on_call = [&](const Case& test) { tried.push_back(test); };
  const LabReport model = Grader(builder, noting).grade_file(lab, kit.root / file);
  if (has_errors(model.findings)) {
    print(stdout, "The model answer must be right first:\n\n" + render(model, style_for(stdout)));
    return false;
  }

  if (options.depth == Depth::kWhole) {
    for (const std::string& part : untried_parts(Problem(builder.lab_problem(lab)), tried))
      print(stdout, fmt::format("{}: {}\n", lab.id, printable(part)));
    options.depth = Depth::kFirstError;
  }

  Grader grader(builder, options);
  const std::vector<Mutant> mutants = mutants_of(model.source);
  size_t built = 0;
  size_t survivors = 0;
  in_parallel(
      mutants.size(), [&](size_t i) { return grader.grade_text(lab, mutants[i].source); },
      [&](size_t i, const LabReport& report) {
        built += report.cases != 0 ? 1 : 0;
        if (!has_errors(report.findings)) {
          ++survivors;
          clear_progress();
          print(stdout,
                fmt::format("{}:{}: {}, and it scores {}/{}\n  | {}\n", file.string(),
                            mutants[i].line, mutants[i].change, report.score(), report.max_score(),
                            printable(split_lines(model.source).at(mutants[i].line - 1))));
        }
        show_progress(fmt::format("{}: graded {} of {} changes...", lab.id, i + 1, mutants.size()));
      },
      grader.jobs_for({lab}, usable_cores()));
  clear_progress();
  print(stdout, fmt::format("{}: {}, {} caught, {} survived\n\n", lab.id, counted(built, "mutant"),
                            built - survivors, survivors));
  return true;
}

}  // namespace

ExitStatus verify_labs(const VerifyRequest& request) {
  const Kit kit = find_kit();
  if (!fs::is_directory(kit.root / "solutions"))
    throw Fault("this copy of the course has no solutions to verify");
  const std::vector<Lab> labs = select_labs(kit.root, request.choices.labs);
  GradeOptions options = grade_options(kit, request.choices);
  options.hidden = HiddenUse::kShownIfPresent;
  Builder builder(kit, request.choices.frontend);
  if (!request.mutants) return verify_answers(kit, labs, builder, options);

  bool models_are_right = true;
  for (const Lab& lab : labs) models_are_right &= list_survivors(kit, lab, builder, options);
  print(stdout,
        fmt::format("Read each survivor. If it is wrong, add a case that shows it (seed {}).\n",
                    options.cases.seed));
  return success_if(models_are_right);
}

}  // namespace warplab
