// Grades a whole class from a learning platform's download or a folder of repositories, on this
// machine or through Slurm, and prints a summary: `warplab class`.
#pragma once

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

// A text that is empty was not given. docs/class.md describes the files.
struct ClassOptions {
  GradingChoices choices;
  std::string submissions;  // a folder or a zip
  std::string out;          // the folder for the results
  std::string roster;       // a CSV file
  std::string prefix;       // what comes before the login in each repository's name
  std::string due;          // one deadline for all labs
  std::string term;         // a TOML file of deadlines, weights and late penalties
  std::string assignment;   // the title of a single exported column, instead of one for each lab
  std::vector<std::string> adjustments;  // CSV files of extensions and scores set by hand
  std::string encoding = "UTF-8";        // of the roster and the adjustments

  std::optional<uint64_t> jobs;  // files to grade at a time
  bool regrade = false;
  bool rematch = false;
  bool unconfined = false;

  bool slurm = false;
  std::optional<uint64_t> tasks;    // the size of the job array
  std::vector<std::string> sbatch;  // options for sbatch
  std::string slurm_task;           // the job's folder, given only to a task of the array
};

// Succeeds if everybody has full marks. Throws Fault if the gradebook is not complete.
ExitStatus run_class_command(const ClassOptions& request);

}  // namespace warplab
