// The separate benchmarks, and what they share. Each prints a table, or throws Fault.
#pragma once

#include <chrono>

#include "base/sandbox/process.hpp"
#include "bench.hpp"
#include "grade/score/answer_times.hpp"

namespace warplab {

// The warplab program that was built beside this one.
fs::path grader_program();

ExitStatus bench_simulator();
ExitStatus bench_regrade(const std::vector<std::string>& labs);
ExitStatus bench_class(const ClassSize& size);
ExitStatus bench_second_run(const ClassSize& size);
ExitStatus bench_fixes(const std::vector<std::string>& labs, const fs::path& more_answers);
ExitStatus bench_search();
ExitStatus bench_vendor();
ExitStatus bench_model(Frontend frontend, const std::vector<std::string>& labs, bool only_held_out);
ExitStatus bench_registers(const std::vector<std::string>& labs);
ExitStatus bench_repeat();

// The shipped answers, and then those in bench/variants/.
std::vector<TimedAnswer> all_answers(const Kit& kit, const Lab& lab);

// Throws Fault, with the command's output, unless the command succeeds.
Outcome must_run(const Command& command);

template <typename Action>
double seconds_of(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace warplab
