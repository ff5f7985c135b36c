#include "classroom/ledger/slurm.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <future>
#include <random>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"
#include "base/variables.hpp"

namespace warplab::embedded {
extern const std::string_view task_sh;
}  // namespace warplab::embedded

namespace warplab::classroom {
namespace {

struct JobArray {
  std::string name;
  fs::path folder;  // where the tasks start, and leave their logs
  size_t tasks = 1;
};

// Where a task says what is wrong with a lab's own code.
fs::path fault_file(const fs::path& job_folder, const std::string& lab) {
  return job_folder / (lab + ".fault");
}

size_t number_in(const char* variable) {
  const std::string value = variable_or(variable);
  if (!is_digits(value))
    throw Fault(fmt::format("this is not a task of a Slurm job array: {} is not set", variable));
  return std::strtoull(value.c_str(), nullptr, 10);
}

// The first complaint in a task's log, from the grader or from Slurm.
std::string first_error_in_logs(const JobArray& job) {
  for (size_t task = 0; task < job.tasks; ++task) {
    const std::string log = read_source_or_empty(job.folder / fmt::format("task-{}.log", task));
    for (const std::string_view line : split_lines(log)) {
      if (line.find("TMPDIR") != std::string_view::npos && !line.starts_with("warplab: "))
        continue;  // Slurm then uses /tmp, and goes on
      if (line.starts_with("warplab: ") || line.find("error: ") != std::string_view::npos)
        return fmt::format("task {} says '{}'", task, one_line(line));
    }
  }
  return "";
}

// Calls `meanwhile` every few seconds. Returns what went wrong, or "" if every task succeeded.
std::string run_job_array(const JobArray& job, const SlurmRequest& slurm,
                          const std::function<void()>& meanwhile) {
  write_file(job.folder / "task.sh", embedded::task_sh);
  // Of two options that clash, sbatch takes the later.
  Command sbatch{.arguments = {"sbatch"}, .folder = job.folder};
  std::vector<std::string>& arguments = sbatch.arguments;
  arguments.insert(arguments.end(), slurm.sbatch_options.begin(), slurm.sbatch_options.end());
  arguments.insert(arguments.end(), {"--wait", fmt::format("--array=0-{}", job.tasks - 1),
                                     "--job-name=" + job.name, "--output=task-%a.log", "task.sh"});
  arguments.insert(arguments.end(), slurm.command.begin(), slurm.command.end());
  arguments.push_back(job.folder);

  std::future<Outcome> waiting = std::async(std::launch::async, [&] { return run(sbatch); });
  while (waiting.wait_for(std::chrono::seconds(5)) != std::future_status::ready) meanwhile();
  const Outcome outcome = waiting.get();
  const std::string error = first_error_in_logs(job);
  if (outcome.succeeded() && error.empty()) return "";
  return fmt::format("the job array failed: {}; its logs are in {}",
                     error.empty() ? "sbatch says '" + one_line(outcome.output) + "'" : error,
                     job.folder.string());
}

}  // namespace

GradingOutcome grade_on_slurm(GradingPlan plan, const std::vector<Lab>& labs,
                              const SlurmRequest& slurm, const Store& store,
                              const std::function<void(const std::string&)>& say,
                              const Progress& progress) {
  size_t files = 0;
  for (const LabPlan& lab : plan.labs) files += lab.files.size();
  plan.tasks = std::clamp<size_t>(files, 1, slurm.tasks);
  const std::string name = fmt::format("warplab-{:08x}", std::random_device{}());
  const JobArray job{name, store.job_folder(name), plan.tasks};
  std::error_code error;
  // Without their plan, any tasks of an earlier job that are still queued end at once.
  fs::remove_all(job.folder.parent_path(), error);
  store.save(name, plan);

  // Counts the files that need no more grading.
  const auto count_done = [&](const GradingEnvironment& environment) {
    size_t done = 0;
    for (size_t i = 0; i < labs.size(); ++i) {
      const std::optional<Edition> edition = edition_for(plan.labs[i], labs[i], environment);
      for (const std::string& file : plan.labs[i].files)
        done += !edition || store.report(*edition, file) ? 1 : 0;
    }
    return done;
  };
  const std::optional<Edition>& binding = plan.labs.front().binding;
  const size_t done_before = binding ? count_done(binding->environment) : 0;

  say(fmt::format("Waiting for a job array of {}; `scancel --name {}` stops it.",
                  counted(plan.tasks, "task"), name));
  std::string failure = run_job_array(job, slurm, [&] {
    if (const auto agreed = store.agreed_environment(name)) progress(count_done(*agreed), files);
  });
  const std::optional<GradingEnvironment> agreed = store.agreed_environment(name);
  if (!agreed) throw Fault(failure.empty() ? "no task of the job array ran" : failure);
  const size_t done = count_done(*agreed);
  std::map<std::string, std::string> lab_faults;
  size_t expected = 0;
  for (size_t i = 0; i < labs.size(); ++i) {
    const std::string fault = read_source_or_empty(fault_file(job.folder, labs[i].id));
    if (!fault.empty()) lab_faults[labs[i].id] = fault;
    expected += fault.empty() ? plan.labs[i].files.size() : 0;
  }
  if (failure.empty() && done < expected)
    failure = "a task of the job array was cancelled, or ended early";
  return {*agreed, done - std::min(done, done_before), {}, failure, lab_faults};
}

void grade_share(const std::string& job, GradingPlan plan, const std::vector<Lab>& labs,
                 const GradingTools& tools, const Store& store, const Progress& progress) {
  store.propose_environment(job, tools.environment);
  const GradingEnvironment agreed = store.agreed_environment(job).value_or(GradingEnvironment{});
  if (agreed != tools.environment) {
    throw Fault("this node differs from the first in " +
                join_with(differences(agreed, tools.environment), ", "));
  }
  const size_t task = number_in("SLURM_ARRAY_TASK_ID");
  size_t next = 0;
  for (LabPlan& lab : plan.labs)
    std::erase_if(lab.files, [&](const std::string&) { return next++ % plan.tasks != task; });
  const GradingOutcome outcome = grade_files(plan, labs, tools, store, progress);
  for (const auto& [lab, fault] : outcome.lab_faults)
    write_file(fault_file(store.job_folder(job), lab), fault);
  if (!outcome.stop_reason.empty()) throw Fault(outcome.stop_reason);
  if (!outcome.faults.empty()) throw Fault(outcome.faults.begin()->second);
}

// Not every cluster binds a task to the cores that it was given.
size_t task_cores() { return std::min(usable_cores(), number_in("SLURM_CPUS_ON_NODE")); }

}  // namespace warplab::classroom
