#include "bench.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "benchmarks.hpp"
#include "grade/report/console.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {
namespace {

struct Benchmark {
  const char* name;
  bool needs_gpu;
  ExitStatus (*run)(const BenchRequest&);
};

constexpr Benchmark kBenchmarks[] = {
    {"simulator", false, [](const BenchRequest&) { return bench_simulator(); }},
    {"regrade", false, [](const BenchRequest& request) { return bench_regrade(request.labs); }},
    {"class", false, [](const BenchRequest& request) { return bench_class(request.class_size); }},
    {"second-run", false,
     [](const BenchRequest& request) { return bench_second_run(request.class_size); }},
    {"fixes", false,
     [](const BenchRequest& request) { return bench_fixes(request.labs, request.answers); }},
    {"search", false, [](const BenchRequest&) { return bench_search(); }},
    {"vendor", true, [](const BenchRequest&) { return bench_vendor(); }},
    // Asked for by name, these two also run without a GPU: the first against recorded times.
    {"model", true,
     [](const BenchRequest& request) {
       return bench_model(request.frontend, request.labs, request.only_held_out);
     }},
    {"registers", true, [](const BenchRequest& request) { return bench_registers(request.labs); }},
    {"repeat", true, [](const BenchRequest&) { return bench_repeat(); }},
};

ExitStatus run_all(const BenchRequest& request) {
  const bool has_gpu = find_cuda_gpu() && find_nvcc();
  ExitStatus worst = ExitStatus::kSuccess;
  std::vector<std::string> skipped;
  for (const Benchmark& benchmark : kBenchmarks) {
    if (benchmark.needs_gpu && !has_gpu) {
      skipped.emplace_back(benchmark.name);
      continue;
    }
    print(stdout, fmt::format("\n## warplab bench {}\n\n", benchmark.name));
    worst = std::max(worst, benchmark.run(request));
  }
  if (!skipped.empty()) {
    print(stdout, fmt::format("\nNot run, for want of an NVIDIA GPU and nvcc: {}.\n",
                              join_with(skipped, ", ")));
  }
  return worst;
}

}  // namespace

fs::path grader_program() {
  return fs::read_symlink("/proc/self/exe").parent_path() / "../../grader/cli/warplab";
}

Outcome must_run(const Command& command) {
  Outcome outcome = run(command);
  if (!outcome.succeeded())
    throw Fault(fmt::format("{} failed\n{}", command.arguments[0], outcome.output));
  return outcome;
}

std::vector<std::string> benchmark_names() {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : kBenchmarks) names.emplace_back(benchmark.name);
  return names;
}

ExitStatus run_benchmarks(const BenchRequest& request) {
  if (request.name.empty()) return run_all(request);
  for (const Benchmark& benchmark : kBenchmarks) {
    if (benchmark.name == request.name) return benchmark.run(request);
  }
  throw Fault("there is no benchmark " + request.name);
}

}  // namespace warplab
