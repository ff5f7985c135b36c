#include "classroom/slurm.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <future>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"
#include "base/variables.hpp"
#include "classroom/names.hpp"

namespace warplab::embedded {
extern const std::string_view task_sh;
}  // namespace warplab::embedded

namespace warplab::classroom {
namespace {

size_t number_in(const char* variable) {
  const std::string value = variable_or(variable);
  if (!is_number(value))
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

}  // namespace

std::string run_job_array(const JobArray& job, const std::function<void()>& meanwhile) {
  write_file(job.folder / "task.sh", embedded::task_sh);
  // Of two options that clash, sbatch takes the later.
  Command sbatch{.arguments = {"sbatch"}, .folder = job.folder};
  std::vector<std::string>& arguments = sbatch.arguments;
  arguments.insert(arguments.end(), job.sbatch_options.begin(), job.sbatch_options.end());
  arguments.insert(arguments.end(), {"--wait", fmt::format("--array=0-{}", job.tasks - 1),
                                     "--job-name=" + job.name, "--output=task-%a.log", "task.sh"});
  arguments.insert(arguments.end(), job.command.begin(), job.command.end());

  std::future<Outcome> waiting = std::async(std::launch::async, [&] { return run(sbatch); });
  while (waiting.wait_for(std::chrono::seconds(5)) != std::future_status::ready) meanwhile();
  const Outcome outcome = waiting.get();
  const std::string error = first_error_in_logs(job);
  if (outcome.succeeded() && error.empty()) return "";
  return fmt::format("the job array failed: {}; its logs are in {}",
                     error.empty() ? "sbatch says '" + one_line(outcome.output) + "'" : error,
                     job.folder.string());
}

size_t task_index() { return number_in("SLURM_ARRAY_TASK_ID"); }

// Not every cluster binds a task to the cores that it was given.
size_t task_cores() { return std::min(usable_cores(), number_in("SLURM_CPUS_ON_NODE")); }

}  // namespace warplab::classroom
