// warplab class
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "classroom/class_run.hpp"
#include "classroom/names.hpp"
#include "classroom/times.hpp"
#include "cli/setup.hpp"
#include "sandbox/process.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

using namespace classroom;

struct ClassArguments {
  GradingChoices choices;
  std::string submissions;
  std::string out;
  std::string roster;
  std::string prefix;
  std::string due;
  std::string term;
  std::string adjustments;
  std::string assignment;
  std::optional<uint64_t> jobs;
  bool regrade = false;
  bool unconfined = false;
  bool slurm = false;
  std::optional<uint64_t> tasks;
  std::vector<std::string> sbatch;
  std::string slurm_task;
};

// A log gets a line for each tenth of the work.
auto progress_meter() {
  return [tenths = size_t{0}](size_t done, size_t total) mutable {
    const std::string text = fmt::format("graded {} of {}", done, counted(total, "file"));
    if (isatty(STDERR_FILENO) != 0) return show_progress(text + "...");
    if (total == 0 || 10 * done / total == tenths) return;
    tenths = 10 * done / total;
    print(stderr, text + "\n");
  };
}

Examiner examiner_for(const ClassArguments& arguments) {
  const Kit kit = find_kit();
  return {.kit = kit,
          .frontend = arguments.choices.frontend,
          .options =
              [kit, choices = arguments.choices](uint64_t seed) mutable {
                choices.seed = seed;
                GradeOptions options = grade_options(kit, choices);
                options.cites_only_own_handout = true;
                return options;
              },
          .jobs = arguments.jobs,
          .unconfined = arguments.unconfined,
          .regrade = arguments.regrade,
          .say =
              [](const std::string& line) {
                clear_progress();
                print(stdout, one_line(line) + "\n");
              },
          .progress = progress_meter()};
}

// Each task gets this very command line, so that no option can be left behind.
SlurmRequest slurm_request(const ClassArguments& arguments) {
  constexpr uint64_t kUsualTasks = 8;
  if (!find_program("sbatch")) throw Fault("--slurm needs sbatch, and there is none on PATH");
  std::vector<std::string> command = split(read_file("/proc/self/cmdline"), '\0');
  command.front() = fs::read_symlink("/proc/self/exe");
  command.back() = "--slurm-task";  // in place of the nothing that follows the last null
  return {arguments.tasks.value_or(kUsualTasks), arguments.sbatch, command};
}

ClassRequest request_for(const ClassArguments& arguments, const Kit& kit) {
  if (arguments.out.empty()) throw Fault("--out needs the name of a folder");
  if (arguments.jobs == 0U || arguments.tasks == 0U)
    throw Fault("--jobs and --tasks must be at least 1");
  if (!arguments.slurm && (arguments.tasks || !arguments.sbatch.empty()))
    throw Fault("--tasks and --sbatch go with --slurm");
  if (!arguments.term.empty() && !arguments.due.empty())
    throw Fault("--term has the deadlines, so --due cannot go with it");

  std::optional<Term> term;
  std::vector<std::string> labs = arguments.choices.labs;
  if (!arguments.term.empty()) term = read_term(arguments.term, kit.root);
  if (term && labs.empty()) {
    for (const auto& [id, policy] : term->labs) labs.push_back(id);
  }
  ClassRequest request{.submissions = arguments.submissions,
                       .output = arguments.out,
                       .labs = select_labs(kit.root, labs),
                       .seed = arguments.choices.seed,
                       .assignment = arguments.assignment,
                       .term = term,
                       .adjustments = arguments.adjustments};
  if (!arguments.roster.empty()) request.roster = read_roster(arguments.roster);
  if (!arguments.prefix.empty())
    request.prefix = arguments.prefix + (arguments.prefix.ends_with('-') ? "" : "-");
  try {
    if (!arguments.due.empty()) request.deadline = parse_deadline(arguments.due);
  } catch (const Fault& fault) {
    throw Fault(fmt::format("--due: {}", fault.what()));
  }
  if (arguments.slurm) request.slurm = slurm_request(arguments);
  return request;
}

std::string summary_of(const ClassOutcome& outcome, const std::string& out) {
  constexpr size_t kMostLines = 40;
  const Gradebook& book = outcome.book;
  std::string text;
  for (const auto& [title, lines] : book.notices) {
    text += fmt::format("\n{} ({}):\n", title, lines.size());
    for (size_t i = 0; i < std::min(lines.size(), kMostLines); ++i)
      text += "  - " + one_line(lines[i]) + "\n";
    if (lines.size() > kMostLines) text += "  and more, which overview.html lists\n";
  }
  const auto scored = std::count_if(book.rows.begin(), book.rows.end(),
                                    [&](const Row& row) { return book.total(row).has_value(); });
  text += fmt::format("\n{}, {} with a score. Of {}, {} graded in this run.\n",
                      counted(book.rows.size(), "student"), scored,
                      counted(outcome.files, "different file"), outcome.graded);
  const Conditions& conditions = book.conditions();
  if (!conditions.speed.empty()) {
    text += fmt::format("Seed {}, {}, speed {} on {}.\n", conditions.seed, conditions.compiler,
                        conditions.speed, conditions.card);
  }
  return text + fmt::format("In {}: {}\n", out, joined(outcome.written, ", "));
}

int run_class(const ClassArguments& arguments) {
  const Examiner examiner = examiner_for(arguments);
  if (!arguments.slurm_task.empty()) {
    grade_task(arguments.slurm_task, examiner);
    return kSuccess;
  }
  const ClassOutcome outcome = grade_class(request_for(arguments, examiner.kit), examiner);
  clear_progress();
  print(stdout, summary_of(outcome, arguments.out));

  const std::vector<Row>& rows = outcome.book.rows;
  if (std::any_of(rows.begin(), rows.end(),
                  [](const Row& row) { return row.has(Status::kUngraded); })) {
    throw Fault("the gradebook is not complete, and the same command grades the rest" +
                (outcome.fault.empty() ? "" : ": " + one_line(outcome.fault)));
  }
  if (outcome.waiting > 0)
    throw Fault(fmt::format("the gradebook is not complete: --regrade grades {} with the rest",
                            counted(outcome.waiting, "new file")));
  const auto is_full = [&](const Row& row) {
    return outcome.book.total(row) == outcome.book.max_total();
  };
  return std::all_of(rows.begin(), rows.end(), is_full) ? kSuccess : kAnythingLess;
}

}  // namespace

Subcommand class_command() {
  const auto own = std::make_shared<ClassArguments>();
  const std::vector<Option> options = {
      {.name = "SUBMISSIONS",
       .destination = &own->submissions,
       .help = "A folder of repositories, or a Canvas or Moodle download, zipped or not",
       .names = Option::kFile,
       .required = true},
      {.name = "--out",
       .destination = &own->out,
       .help = "The folder for the results. A second run into it grades only what changed",
       .names = Option::kFolder,
       .required = true},
      labs_option(own->choices.labs, "--labs"),
      {"--roster", &own->roster, "The list of the class, as CSV", Option::kFile},
      {"--prefix", &own->prefix, "What stands before the login in each repository's name"},
      {"--due", &own->due, "Flag what came after this time: 2026-03-01T23:59+01:00"},
      {"--term", &own->term, "Deadlines, weights and what lateness costs, as TOML", Option::kFile},
      {"--adjustments", &own->adjustments, "Extensions and scores set by hand, as CSV",
       Option::kFile},
      {"--assignment", &own->assignment,
       "Give Canvas and Moodle the total under this title, instead of a column a lab"},
      {"--jobs", &own->jobs,
       "Files to grade at a time (default: one for each core, if memory allows)"},
      {"--regrade", &own->regrade, "Grade these labs again, changed or not"},
      {"--unconfined", &own->unconfined, "Go on even if submissions cannot be confined"},
      {"--slurm", &own->slurm, "Grade in a Slurm job array, and wait for it"},
      {"--tasks", &own->tasks, "The size of that array (default: 8)"},
      {.name = "--sbatch",
       .destination = &own->sbatch,
       .help = "One option for sbatch: --sbatch=--gres=gpu:1",
       .one_at_a_time = true},
      {"--slurm-task", &own->slurm_task, ""}};
  return {"class", "Grade a whole class into a gradebook", options + grading_options(own->choices),
          [own] { return run_class(*own); },
          "Exit status: 0 if everybody has full marks, 1 if the gradebook is complete, and 2 if "
          "not.\nSee docs/class.md."};
}

}  // namespace warplab
