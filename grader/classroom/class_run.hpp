// Grades a class, from its submissions to the files in the output folder.
#pragma once

#include "classroom/gradebook.hpp"
#include "toolchain/builder.hpp"

namespace warplab::classroom {

// How the process that grades is set up: this one, or each task of a job array.
struct GraderSetup {
  Kit kit;
  Frontend frontend = Frontend::kAuto;
  // A function, because it looks for a GPU, which only the machine that grades need have.
  std::function<GradeOptions(uint64_t seed)> options;
  std::optional<size_t> jobs = {};
  bool unconfined = false;
  bool regrade = false;
  std::function<void(const std::string& line)> say;
  std::function<void(size_t done, size_t total)> progress;
};

struct SlurmRequest {
  size_t tasks = 1;
  std::vector<std::string> sbatch_options;
  // With the job's folder appended, this command must call grade_task.
  std::vector<std::string> command;
};

struct ClassRequest {
  fs::path submissions;
  fs::path output;
  std::vector<Lab> labs;
  Roster roster = {};
  std::optional<std::string> prefix = {};
  std::optional<time_t> deadline = {};
  std::optional<uint64_t> seed = {};
  std::string assignment = {};
  std::optional<SlurmRequest> slurm = {};
  std::optional<Term> term = {};
  fs::path adjustments = {};  // if empty, those of the last run still apply
};

struct ClassOutcome {
  Gradebook book;
  std::vector<std::string> written;
  size_t files = 0;    // distinct files
  size_t graded = 0;   // of those, in this run
  size_t waiting = 0;  // files that wait for --regrade, since another grader version marked the lab
  std::string fault;   // why the grading stopped early, if it did
};

// Throws Fault if no gradebook can be written.
ClassOutcome grade_class(const ClassRequest& request, const GraderSetup& grader_setup);

// Grades one task's share of a job array. Throws Fault unless all of it is graded.
void grade_task(const fs::path& job_folder, const GraderSetup& grader_setup);

}  // namespace warplab::classroom
