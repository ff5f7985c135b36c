// Grades a plan's files in a Slurm job array.
#pragma once

#include "classroom/ledger/grade_files.hpp"

namespace warplab::classroom {

struct SlurmRequest {
  size_t tasks = 1;
  std::vector<std::string> sbatch_options;
  // With the job's folder appended, this command must call grade_share.
  std::vector<std::string> command;
};

// Submits the array, and waits for it. The tasks decide the grading environment, since this machine
// may lack their compiler or GPU. Throws Fault if none of them got that far.
GradingOutcome grade_on_slurm(GradingPlan plan, const std::vector<Lab>& labs,
                              const SlurmRequest& slurm, const Store& store,
                              const std::function<void(const std::string&)>& say,
                              const Progress& progress);

// Grades this task's share of the job. Throws Fault unless all of it is graded, but for labs that
// are at fault themselves.
void grade_share(const std::string& job, GradingPlan plan, const std::vector<Lab>& labs,
                 const GradingTools& tools, const Store& store, const Progress& progress);

size_t task_cores();  // throws Fault outside a task

}  // namespace warplab::classroom
