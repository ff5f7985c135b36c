#include "classroom/class_command.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"
#include "classroom/class_run.hpp"
#include "classroom/times.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"

namespace warplab {
namespace {

// Shows a progress line on a terminal. A log gets one line for each tenth of the work.
auto progress_meter() {
  return [tenths = size_t{0}](size_t done, size_t total) mutable {
    const std::string text = fmt::format("graded {} of {}", done, counted(total, "file"));
    if (isatty(STDERR_FILENO) != 0) return show_progress(text + "...");
    if (total == 0 || 10 * done / total == tenths) return;
    tenths = 10 * done / total;
    print(stderr, text + "\n");
  };
}

void say(const std::string& line) {
  clear_progress();
  print(stdout, one_line(line) + "\n");
}

classroom::GraderSetup grader_setup_for(const ClassOptions& request) {
  const Kit kit = find_kit();
  const auto tools = [kit, &request](const std::vector<Lab>& labs, size_t cores) {
    classroom::GradingTools found = classroom::tools_for(kit, request.choices, labs, cores);
    if (!request.jobs && found.jobs < cores)
      say(fmt::format("There is memory for {} at a time; --jobs changes that.",
                      counted(found.jobs, "file")));
    found.jobs = request.jobs.value_or(found.jobs);
    return found;
  };
  return {kit, tools, request.unconfined, say, progress_meter()};
}

// Each task gets this very command line, so that no option can be left behind.
classroom::SlurmRequest slurm_request(const ClassOptions& request) {
  constexpr uint64_t kDefaultTasks = 8;
  if (!find_program("sbatch")) throw Fault("--slurm needs sbatch, and there is none on PATH");
  std::vector<std::string> command = split_at(read_file("/proc/self/cmdline"), '\0');
  command.front() = fs::read_symlink("/proc/self/exe");
  command.back() = "--slurm-task";  // replaces the empty word after the last null
  return {request.tasks.value_or(kDefaultTasks), request.sbatch, command};
}

classroom::ClassRequest read_class_request(const ClassOptions& request, const Kit& kit) {
  if (request.out.empty()) throw Fault("--out needs the name of a folder");
  if (request.jobs == 0U || request.tasks == 0U)
    throw Fault("--jobs and --tasks must be at least 1");
  if (!request.slurm && (request.tasks || !request.sbatch.empty()))
    throw Fault("--tasks and --sbatch go with --slurm");
  if (!request.term.empty() && !request.due.empty())
    throw Fault("--term has the deadlines, so --due cannot go with it");

  std::optional<classroom::TermPolicy> term;
  std::vector<std::string> labs = request.choices.labs;
  if (!request.term.empty()) term = classroom::read_term(request.term, kit.root);
  if (term && labs.empty()) {
    for (const auto& [id, policy] : term->labs) labs.push_back(id);
  }
  classroom::ClassRequest class_request{
      .submissions = request.submissions,
      .output = request.out,
      .labs = select_labs(kit.root, labs),
      .seed = request.choices.seed,
      .assignment = request.assignment,
      .term = term,
      .adjustments = {request.adjustments.begin(), request.adjustments.end()},
      .encoding = request.encoding,
      .regrade = request.regrade,
      .rematch = request.rematch};
  if (!request.roster.empty())
    class_request.roster = classroom::read_roster(request.roster, request.encoding);
  if (!request.prefix.empty()) class_request.prefix = request.prefix;
  try {
    if (!request.due.empty())
      class_request.deadline = classroom::parse_time(request.due, classroom::Instant::kLast);
  } catch (const Fault& fault) {
    throw Fault(fmt::format("--due: {}", fault.what()));
  }
  if (request.slurm) class_request.slurm = slurm_request(request);
  return class_request;
}

std::string summary_of(const classroom::ClassOutcome& outcome, const std::string& out) {
  constexpr size_t kMostLines = 40;
  std::string text;
  for (const auto& [title, lines] : outcome.notices.all()) {
    text += fmt::format("\n{} ({}):\n", title, lines.size());
    for (size_t i = 0; i < std::min(lines.size(), kMostLines); ++i)
      text += "  - " + one_line(lines[i]) + "\n";
    if (lines.size() > kMostLines) text += "  and more, which overview.html lists\n";
  }
  const classroom::GradingEnvironment& environment = outcome.edition.environment;
  return text + fmt::format(
                    "\n{}, {} with a score. Of {}, {} graded in this run.\n"
                    "Seed {}, {}, speed {} on {}.\nIn {}: {}\n",
                    counted(outcome.students, "student"), outcome.scored,
                    counted(outcome.files, "different file"), outcome.graded, outcome.edition.seed,
                    environment.compiler, environment.speed, environment.card, out,
                    join_with({outcome.written.begin(), outcome.written.end()}, ", "));
}

}  // namespace

ExitStatus run_class_command(const ClassOptions& request) {
  const classroom::GraderSetup grader_setup = grader_setup_for(request);
  if (!request.slurm_task.empty()) {
    classroom::grade_task(request.slurm_task, grader_setup);
    return ExitStatus::kSuccess;
  }
  const classroom::ClassOutcome outcome =
      classroom::grade_class(read_class_request(request, grader_setup.kit), grader_setup);
  clear_progress();
  print(stdout, summary_of(outcome, request.out));

  if (!outcome.lab_faults.empty())
    throw Fault("the gradebook is not complete: " + outcome.lab_faults.begin()->second);
  if (outcome.ungraded > 0)
    throw Fault("the gradebook is not complete, and the same command grades the rest");
  if (outcome.waiting > 0)
    throw Fault(fmt::format("the gradebook is not complete: --regrade grades {} with the rest",
                            counted(outcome.waiting, "new file")));
  return success_if(outcome.full_marks == outcome.students);
}

}  // namespace warplab
