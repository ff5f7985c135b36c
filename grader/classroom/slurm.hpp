// Runs a command as a Slurm job array, and waits for it.
#pragma once

#include <functional>
#include <vector>

#include "base/files.hpp"

namespace warplab::classroom {

struct JobArray {
  std::string name;
  fs::path folder;  // where the tasks start, and leave their logs
  size_t tasks = 1;
  std::vector<std::string> sbatch_options;
  std::vector<std::string> command;
};

// Calls `meanwhile` every few seconds. Returns what went wrong, or "" if every task succeeded.
std::string run_job_array(const JobArray& job, const std::function<void()>& meanwhile);

// Inside a task. These throw Fault outside one.
size_t task_index();
size_t task_cores();

}  // namespace warplab::classroom
