// Runs the benchmarks behind the figures in docs/: `warplab bench`.
#pragma once

#include <string>
#include <vector>

#include "base/exit_status.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

struct ClassSize {
  uint64_t students = 300;
  std::string lab;  // by default, the first
};

struct BenchRequest {
  std::string name;                     // if empty, all that this machine can run
  ClassSize class_size;                 // for "class"
  std::vector<std::string> labs;        // for "regrade", "fixes" and "model"
  std::string answers;                  // for "fixes": a folder of further right answers
  Frontend frontend = Frontend::kAuto;  // for "model"
  bool only_held_out = false;
};

std::vector<std::string> benchmark_names();

// Fails if a benchmark misses its goal. Throws Fault.
ExitStatus run_benchmarks(const BenchRequest& request);

}  // namespace warplab
