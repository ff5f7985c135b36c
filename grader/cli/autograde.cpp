// warplab autograde
#include <fmt/core.h>

#include <ctime>
#include <fstream>

#include "classroom/handed_in.hpp"
#include "classroom/times.hpp"
#include "cli/setup.hpp"
#include "report/junit.hpp"
#include "report/markdown.hpp"
#include "report/platform_results.hpp"
#include "report/workflow_commands.hpp"
#include "sandbox/confinement.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"
#include "system/variables.hpp"

namespace warplab {
namespace {

enum class Platform : uint8_t { kGithub, kClassroom50, kGradescope };

struct AutogradeArguments {
  Platform platform = Platform::kGithub;
  GradingChoices choices;
  std::string from = ".";
  std::string out = ".";
  std::string junit;
  bool unconfined = false;
};

std::string variable(const char* name) {
  std::string value = variable_or(name, "");
  if (value.empty()) throw Fault(fmt::format("{} is not set; the platform should set it", name));
  return value;
}

void append_to(const std::string& file, const std::string& text) {
  if (!(std::ofstream(file, std::ios::app) << text << std::flush))
    throw system_fault("cannot write " + file);
}

// Whatever is there may be the student's, and may be a link or a folder.
fs::path cleared(const AutogradeArguments& arguments, const char* name) {
  make_folders(arguments.out);
  fs::path path = fs::path(arguments.out) / name;
  fs::remove_all(path);
  return path;
}

Report grade(const AutogradeArguments& arguments, classroom::Arrangement arrangement) {
  check_output_path("--junit", arguments.junit);
  const Kit kit = find_kit();
  const std::vector<Lab> labs = select_labs(kit.root, arguments.choices.labs);
  GradeOptions options = grade_options(kit, arguments.choices);
  options.on_case = [last = std::string()](const Lab& lab, const Case& test) mutable {
    const std::string line = fmt::format("{}: the {} tier...\n", lab.id, name_of(test.tier));
    if (std::exchange(last, line) != line) print(stderr, line);
  };
  Builder builder(kit, arguments.choices.frontend);
  Grader grader(builder, options);
  Report report{.seed = options.cases.seed,
                .compiler = builder.frontend_description(),
                .gpu = options.gpu ? options.gpu->name : "",
                .labs = grade_handed_in(grader, labs, arguments.from, arrangement)};
  if (!arguments.junit.empty()) write_file(arguments.junit, to_junit(report));
  return report;
}

std::string log_of(const Report& report) {
  std::string text;
  for (const LabReport& lab : report.labs) text += render(lab, {});
  return printable(text + render_summary(report, {}));
}

void for_github(const AutogradeArguments& arguments) {
  const std::string outputs = variable("GITHUB_OUTPUT");
  const std::string summary = variable("GITHUB_STEP_SUMMARY");
  const Report report = grade(arguments, classroom::Arrangement::kRepository);
  print(stdout, without_commands(log_of(report)) + to_annotations(report));
  append_to(summary, to_markdown(report));
  append_to(outputs, fmt::format("result={}\n", to_reporter_result(report)));
}

// The platform's runner puts in the owner, the type and the time of the commit for itself.
Classroom50Job classroom50_job() {
  return {.classroom = variable("CLASSROOM"),
          .assignment = variable("ASSIGNMENT"),
          .assignment_type = variable_or("ASSIGNMENT_TYPE", "individual"),
          .owner = variable_or("OWNER", ""),
          .submission = variable("SUBMISSION_TAG"),
          .commit = variable("COMMIT_URL"),
          .release = variable("RELEASE_URL"),
          .review = variable_or("REVIEW_URL", variable("COMMIT_URL")),
          .datetime = classroom::utc_text(std::time(nullptr))};
}

void for_classroom50(const AutogradeArguments& arguments) {
  const fs::path result = cleared(arguments, "result.json");
  const fs::path body = cleared(arguments, "release-body.md");
  const Classroom50Job job = classroom50_job();
  const std::optional<std::string> gap = confinement_gap({arguments.from});
  if (gap && !arguments.unconfined)
    throw Fault(*gap + ", the job's token included; --unconfined grades all the same");

  const Report report = grade(arguments, classroom::Arrangement::kRepository);
  print(stdout, without_commands(log_of(report)) + to_annotations(report));
  write_file(body, to_markdown(report));
  write_file(result, to_classroom50_result(report, job));
}

// Its machines may have no Landlock, and hold no token and no other submission.
void for_gradescope(const AutogradeArguments& arguments) {
  cleared(arguments, "results.json");
  const std::optional<std::string> gap = confinement_gap({arguments.out});
  if (gap && !working_confinement().seccomp) throw Fault(*gap);
  if (gap) print(stderr, fmt::format("warning: {}\n", *gap));
  try {
    const Report report = grade(arguments, classroom::Arrangement::kUpload);
    print(stdout, log_of(report));
    write_file(cleared(arguments, "results.json"), to_gradescope_results(report, !gap));
  } catch (const std::exception&) {
    cleared(arguments, "results.json");  // which unconfined code could have written
    throw;
  }
}

// A score below full marks is no failure here: platforms take that for a fault of the machine.
int autograde(const AutogradeArguments& arguments) {
  if (arguments.platform == Platform::kGradescope) {
    for_gradescope(arguments);
    return kSuccess;
  }
  try {
    arguments.platform == Platform::kGithub ? for_github(arguments) : for_classroom50(arguments);
    return kSuccess;
  } catch (const std::exception& error) {
    // Even this message may quote the student.
    print(stdout, without_commands(fmt::format("warplab: {}", error.what())) +
                      error_annotation("Not graded, and not the submission's fault", error.what()));
    return kFault;
  }
}

}  // namespace

Subcommand autograde_command() {
  const auto own = std::make_shared<AutogradeArguments>();
  const std::vector<Option> options = {
      {.name = "PLATFORM",
       .destination = one_of<Platform>(own->platform, {{"github", Platform::kGithub},
                                                       {"classroom50", Platform::kClassroom50},
                                                       {"gradescope", Platform::kGradescope}}),
       .help = "Whose results to write",
       .required = true},
      labs_option(own->choices.labs, "--labs"),
      {"--from", &own->from, "The submission (default: this folder)", Option::kFolder},
      {"--out", &own->out, "Where result files go (default: this folder)", Option::kFolder},
      {"--junit", &own->junit, "Also write the report as JUnit XML", Option::kFile},
      {"--unconfined", &own->unconfined,
       "On Classroom 50, grade even where an answer cannot be confined"}};
  return {"autograde", "Grade for a platform; the scripts that release writes call this",
          options + grading_options(own->choices), [own] { return autograde(*own); }};
}

}  // namespace warplab
