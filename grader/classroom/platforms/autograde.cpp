#include "classroom/platforms/autograde.hpp"

#include <fmt/core.h>

#include <ctime>
#include <fstream>

#include "base/fault.hpp"
#include "base/paths.hpp"
#include "base/sandbox/confinement.hpp"
#include "base/text.hpp"
#include "base/variables.hpp"
#include "classroom/one_student.hpp"
#include "classroom/platforms/markdown.hpp"
#include "classroom/platforms/platform_results.hpp"
#include "classroom/platforms/workflow_commands.hpp"
#include "classroom/times.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"
#include "grade/report/junit.hpp"

namespace warplab {
namespace {

std::string required_variable(const char* name) {
  std::string value = variable_or(name, "");
  if (value.empty()) throw Fault(fmt::format("{} is not set; the platform should set it", name));
  return value;
}

void append_to(const std::string& file, const std::string& text) {
  if (!(std::ofstream(file, std::ios::app) << text << std::flush))
    throw system_fault("cannot write " + file);
}

// Returns the path of a result file, after removing whatever is there: the student may have put a
// file, a link or a folder in its place.
fs::path clear_result_file(const AutogradeRequest& request, const char* name) {
  make_folders(request.out);
  fs::path path = fs::path(request.out) / name;
  fs::remove_all(path);
  return path;
}

std::string log_of(const Report& report) {
  std::string text;
  for (const LabReport& lab : report.labs) text += render(lab, {});
  return printable(text + render_summary(report, {}));
}

Report grade_submission(const AutogradeRequest& request,
                        classroom::SubmissionLayout submission_layout) {
  check_output_path("--junit", request.junit);
  const Kit kit = find_kit();
  const std::vector<Lab> labs = select_labs(kit.root, request.choices.labs);
  GradeOptions options = grade_options(kit, request.choices);
  options.fixes = FixUse::kUnlessKeptForHint;
  // The other platforms' copies of the labs are public, and so have no hidden cases.
  if (request.platform == Platform::kGradescope) options.hidden = HiddenUse::kConcealed;
  options.on_case = [shown = std::set<std::string>()](const Lab& lab, const Case& test) mutable {
    const std::string line = test.is_listed()
                                 ? fmt::format("{}: the {} tier...\n", lab.id, name_of(test.tier))
                                 : lab.id + ": the search...\n";
    if (shown.insert(line).second) print(stderr, line);
  };
  Builder builder(kit, request.choices.frontend);
  builder.require_course_compiler();
  Report report = start_report(options, builder);
  grade_one_student(grading_with(builder, options), labs, request.from, submission_layout, report);
  if (!request.junit.empty()) write_file(request.junit, to_junit(report));
  if (report.lab_faults.empty()) return report;

  // A platform would record the sum of the other labs as the whole score, so they go only to the
  // log.
  print(stdout, request.platform == Platform::kGradescope ? log_of(report)
                                                          : without_commands(log_of(report)));
  throw Fault(report.lab_faults.front().second);
}

void grade_for_github(const AutogradeRequest& request) {
  const std::string outputs = required_variable("GITHUB_OUTPUT");
  const std::string summary = required_variable("GITHUB_STEP_SUMMARY");
  const Report report = grade_submission(request, classroom::SubmissionLayout::kRepository);
  print(stdout, without_commands(log_of(report)) + to_annotations(report));
  append_to(summary, to_markdown(report));
  append_to(outputs, fmt::format("result={}\n", to_reporter_result(report)));
}

// The platform's runner overwrites the owner, the type and the time, so defaults will do for those.
Classroom50Job classroom50_job() {
  return {.classroom = required_variable("CLASSROOM"),
          .assignment = required_variable("ASSIGNMENT"),
          .assignment_type = variable_or("ASSIGNMENT_TYPE", "individual"),
          .owner = variable_or("OWNER", ""),
          .submission = required_variable("SUBMISSION_TAG"),
          .commit = required_variable("COMMIT_URL"),
          .release = required_variable("RELEASE_URL"),
          .review = variable_or("REVIEW_URL", required_variable("COMMIT_URL")),
          .datetime = classroom::utc_text(std::time(nullptr))};
}

void grade_for_classroom50(const AutogradeRequest& request) {
  const fs::path result = clear_result_file(request, "result.json");
  const fs::path body = clear_result_file(request, "release-body.md");
  const Classroom50Job job = classroom50_job();
  const std::optional<std::string> gap = confinement_gap({request.from});
  if (gap && !request.unconfined)
    throw Fault(*gap + ", the job's token included; --unconfined grades all the same");

  const Report report = grade_submission(request, classroom::SubmissionLayout::kRepository);
  print(stdout, without_commands(log_of(report)) + to_annotations(report));
  write_file(body, to_markdown(report));
  write_file(result, to_classroom50_result(report, job));
}

// Gradescope's machines may lack Landlock. That is only a warning, because they hold no token and
// no other student's work.
void grade_for_gradescope(const AutogradeRequest& request) {
  clear_result_file(request, "results.json");
  const std::optional<std::string> gap = confinement_gap({request.out});
  if (gap && !working_confinement().seccomp) throw Fault(*gap);
  if (gap) print_warning(*gap);
  try {
    const Report report = grade_submission(request, classroom::SubmissionLayout::kUpload);
    print(stdout, log_of(report));
    write_file(clear_result_file(request, "results.json"), to_gradescope_results(report, !gap));
  } catch (const std::exception&) {
    clear_result_file(request, "results.json");  // unconfined code could have written one
    throw;
  }
}

}  // namespace

ExitStatus autograde(const AutogradeRequest& request) {
  if (request.platform == Platform::kGradescope) {
    grade_for_gradescope(request);
    return ExitStatus::kSuccess;
  }
  try {
    request.platform == Platform::kGithub ? grade_for_github(request)
                                          : grade_for_classroom50(request);
    return ExitStatus::kSuccess;
  } catch (const std::exception& error) {
    // Even this message may quote the student.
    print(stdout, without_commands(fmt::format("warplab: {}", error.what())) +
                      error_annotation("Not graded, and not the submission's fault", error.what()));
    return ExitStatus::kFault;
  }
}

}  // namespace warplab
