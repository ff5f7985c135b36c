// The options of the instructors' commands.
#include "base/fault.hpp"
#include "classroom/class_command.hpp"
#include "classroom/platforms/autograde.hpp"
#include "cli/calibrate.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "release/new_lab.hpp"
#include "release/package.hpp"
#include "release/release.hpp"
#include "release/verify_labs.hpp"

namespace warplab {
namespace {

void add_labs_to_release(CLI::App& command, std::vector<std::string>& labs) {
  command
      .add_option("--labs", labs,
                  "The labs to add (default: those released there before, or else all)")
      ->type_name(kLabType);
}

void add_release_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "release", "Write the students' template, and autograders, with no answers in them");
  ReleaseRequest& request = dispatch_to(command, release_course);
  command.add_option("DIR", request.folder, "The students' template: new, or an earlier release")
      ->type_name("DIR");
  add_labs_to_release(command, request.labs);
  command.add_option("--classroom50", request.classroom50, "Write a Classroom 50 bundle")
      ->type_name("DIR");
  command.add_option("--gradescope", request.gradescope, "Write a Gradescope autograder, as a zip")
      ->type_name("FILE");
  command
      .add_option("--package", request.packages,
                  "Ship the grader of these packages (default: those in dist/)")
      ->type_name("FILE");
  command.add_flag("--head-start", request.head_start,
                   "Release a kernel.cu even if it is more than a skeleton");
}

void add_handouts_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("handouts", "Write the handouts as a static site, to upload or to print");
  HandoutsRequest& request = dispatch_to(command, release_handouts);
  command.add_option("DIR", request.folder, "The site: new, or one that this command wrote")
      ->type_name("DIR")
      ->required();
  add_labs_to_release(command, request.labs);
}

void add_package_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("package", "Build the grader for students' machines, into dist/");
  PackageRequest& request = dispatch_to(command, build_packages);
  command.add_option("PROCESSOR", request.processors, "x86_64 or aarch64 (default: both)");
}

void add_class_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("class", "Grade a whole class into a gradebook");
  command.footer(
      "Exit status: 0 if everybody has full marks, 1 if the gradebook is complete, and 2 if not.\n"
      "See docs/class.md.");
  ClassOptions& request = dispatch_to(command, run_class_command);
  command
      .add_option("SUBMISSIONS", request.submissions,
                  "A folder of repositories, or a download from Canvas, Moodle or Gradescope")
      ->type_name("FILE")
      ->required();
  command
      .add_option("--out", request.out,
                  "The folder for the results. A second run into it grades only what changed")
      ->type_name("DIR")
      ->required();
  add_labs(command, "--labs", request.choices.labs);
  command.add_option("--roster", request.roster, "The list of the class, as CSV")
      ->type_name("FILE");
  command.add_option("--prefix", request.prefix,
                     "What stands before the login in each repository's name");
  command.add_option("--due", request.due,
                     "Flag what came after this time: 2026-03-01T23:59+01:00");
  command.add_option("--term", request.term, "Deadlines, weights and what lateness costs, as TOML")
      ->type_name("FILE");
  command
      .add_option("--adjustments", request.adjustments,
                  "Extensions, times and scores set by hand, as CSV")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("--encoding", request.encoding,
                     "The encoding of the roster and the adjustments (default: UTF-8)");
  command.add_option(
      "--assignment", request.assignment,
      "Give Canvas and Moodle the total under this title, instead of a column a lab");
  add_number(command, "--jobs", request.jobs,
             "Files to grade at a time (default: one for each core, if memory allows)");
  command.add_flag("--regrade", request.regrade, "Grade these labs again, changed or not");
  command.add_flag("--rematch", request.rematch,
                   "Give these submissions' earlier work to those whom the roster names now");
  command.add_flag("--unconfined", request.unconfined,
                   "Go on even if submissions cannot be confined");
  command.add_flag("--slurm", request.slurm, "Grade in a Slurm job array, and wait for it");
  add_number(command, "--tasks", request.tasks, "The size of that array (default: 8)");
  command.add_option("--sbatch", request.sbatch, "One option for sbatch: --sbatch=--gres=gpu:1")
      ->allow_extra_args(false);
  command.add_option("--slurm-task", request.slurm_task)->group(kHidden);
  add_grading_options(command, request.choices);
}

void add_autograde_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "autograde", "Grade for a platform; the scripts that release writes call this");
  AutogradeRequest& request = dispatch_to(command, autograde);
  add_choice<Platform>(command, "PLATFORM", request.platform,
                       {{"github", Platform::kGithub},
                        {"classroom50", Platform::kClassroom50},
                        {"gradescope", Platform::kGradescope}},
                       "Whose results to write")
      ->required();
  add_labs(command, "--labs", request.choices.labs);
  command.add_option("--from", request.from, "The submission (default: this folder)")
      ->type_name("DIR");
  command.add_option("--out", request.out, "Where result files go (default: this folder)")
      ->type_name("DIR");
  add_junit(command, request.junit);
  command.add_flag("--unconfined", request.unconfined,
                   "On Classroom 50, grade even where an answer cannot be confined");
  add_grading_options(command, request.choices);
}

void add_new_lab_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("new-lab", "Add a working lab to the kit, for you to edit");
  NewLabRequest& request = dispatch_to(command, add_lab);
  command
      .add_option("NAME", request.name,
                  "Such as prefix-max, which gets the next number, or 07-prefix-max")
      ->required();
  command
      .add_option("--start", request.start,
                  "The kind of problem to start from (default: reduction)")
      ->check(CLI::IsMember(std::vector<std::string>{"reduction", "2d", "any-order"}));
}

void add_verify_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "verify", "Check that every shipped answer gets the grade that it should");
  VerifyRequest& request = dispatch_to(command, verify_labs);
  add_labs(command, "LAB", request.choices.labs);
  command.add_flag(
      "--mutants", request.mutants,
      "Instead, grade small faulty changes to the model answer, and list those that pass");
  add_grading_options(command, request.choices);
  command.get_option("--backend")
      ->description("Whether a GPU is used beside the simulator (default: sim)");
}

void add_calibrate_command(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("calibrate", "Measure this GPU's profile, and propose or set targets");
  CalibrateRequest& request = dispatch_to(command, calibrate);
  command.add_option("--out", request.out, "Write the profile here")->type_name("FILE");
  command.add_flag("--apply", request.apply,
                   "Make it the course's card, renew each lab.toml, and verify");
}

// The launcher script runs this command itself. It is declared so that the help lists it.
void add_launcher_command(CLI::App& app, const std::string& name, const std::string& help) {
  app.add_subcommand(name, help)->allow_extras()->callback([name] {
    throw Fault("`" + name + "` is run by the ./warplab script, in a checkout of the kit");
  });
}

}  // namespace

void add_instructor_commands(CLI::App& app) {
  add_release_command(app);
  add_handouts_command(app);
  add_package_command(app);
  add_class_command(app);
  add_autograde_command(app);
  add_new_lab_command(app);
  add_verify_command(app);
  add_calibrate_command(app);
  add_launcher_command(app, "bench", "Reproduce the figures in docs/");
  add_launcher_command(app, "test", "Build and run the kit's own tests");
}

}  // namespace warplab
