// warplab bench: the simulator beside Oclgrind, the time to regrade, and the tuned solutions.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>
#include <thread>

#include "build/compilers.hpp"
#include "cli/setup.hpp"
#include "run/program.hpp"
#include "sandbox/process.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

template <typename Action>
double median_seconds(int repeats, Action action) {
  std::vector<double> seconds;
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    action();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

void must_run(const Command& command) {
  const Outcome outcome = run(command);
  if (!outcome.succeeded())
    throw Fault(fmt::format("{} failed\n{}", command.arguments[0], outcome.output));
}

// Of this process, which holds the simulator, since it started.
double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024 / 1e6;
}

struct Usage {
  double seconds;
  double megabytes;
};

Usage simulate_tree(const SimulatorBuild& build, int n) {
  const double seconds = median_seconds(9, [&] {
    if (!run_built_program(build, {.arguments = {std::to_string(n)}, .shares_terminal = false})
             .is_clean()) {
      throw Fault("the benchmark's kernel is not clean on the simulator");
    }
  });
  const Usage usage{seconds, peak_megabytes()};
  print(stdout, fmt::format("| warplab, all checks | {} | {:.3f} | {:.0f} |\n", n, usage.seconds,
                            usage.megabytes));
  return usage;
}

}  // namespace

int bench_simulator() {
  constexpr int kSize = 1 << 20;
  const Kit kit = find_kit();
  const fs::path folder = kit.root / "bench/simulator";
  const ScratchFolder scratch;
  Builder builder(kit, Frontend::kAuto);
  const Built<SimulatorBuild> built =
      builder.program_for_simulator({{folder / "tree.cu"}, {}}, 32, false, scratch.path());
  if (const auto* failure = std::get_if<Finding>(&built)) throw Fault(failure->message);

  print(stdout, "| runner | floats | seconds | peak MB |\n|---|--:|--:|--:|\n");
  const Usage small = simulate_tree(std::get<SimulatorBuild>(built), kSize);
  const Usage large = simulate_tree(std::get<SimulatorBuild>(built), 10 * kSize);
  std::string peer = "Oclgrind is not installed, so there is no peer (apt-get install oclgrind).";
  if (find_program("oclgrind-kernel")) {
    const double seconds = median_seconds(1, [&] {
      must_run({.arguments = {"oclgrind-kernel", "--data-races", "--num-threads", "1", "tree.sim"},
                .folder = folder});
    });
    print(stdout, fmt::format("| oclgrind --data-races | {} | {:.3f} | |\n", kSize, seconds));
    peer = fmt::format("The simulator is {:.0f}x as fast as Oclgrind.", seconds / small.seconds);
  }
  print(stdout,
        fmt::format("\n{}\nTen times the floats take {:.1f}x the time and {:.1f}x the memory.\n",
                    peer, large.seconds / small.seconds, large.megabytes / small.megabytes));
  return kSuccess;
}

int bench_regrade() {
  const Kit kit = find_kit();
  const std::vector<Lab> labs = select_labs(kit.root, {});
  const ScratchFolder work;
  // A new comment is an edit, so nothing of the answer comes from the cache.
  const auto edit_and_grade = [&](const std::vector<Lab>& edited) {
    Command command{.arguments = {fs::read_symlink("/proc/self/exe"), "grade", "--backend", "sim",
                                  "--from", work.path()}};
    for (const Lab& lab : edited) {
      fs::create_directories(work.path() / "labs" / lab.id);
      write_file(work.path() / "labs" / lab.id / "kernel.cu",
                 fmt::format("{}// {}\n", read_file(kit.root / "solutions" / lab.id / "kernel.cu"),
                             std::random_device{}()));
      command.arguments.push_back(lab.id);
    }
    must_run(command);
  };

  edit_and_grade(labs);
  print(stdout, fmt::format("{} cores, {}\n\n| regraded after an edit | seconds |\n|---|--:|\n",
                            std::thread::hardware_concurrency(),
                            Builder(kit, Frontend::kAuto).frontend_description()));
  for (const Lab& lab : labs)
    print(stdout, fmt::format("| {} | {:.2f} |\n", lab.id,
                              median_seconds(3, [&] { edit_and_grade({lab}); })));
  print(stdout,
        fmt::format("| all | {:.2f} |\n", median_seconds(3, [&] { edit_and_grade(labs); })));
  return kSuccess;
}

int bench_vendor() {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  const std::optional<fs::path> nvcc = find_nvcc();
  if (!gpu || !nvcc) throw Fault("this benchmark needs an NVIDIA GPU and nvcc");
  const Kit kit = find_kit();
  const ScratchFolder scratch;
  const std::string program = scratch.path() / "vendor";
  Command build{.arguments = {*nvcc, "-O3", "-std=c++17", "-arch=" + gpu->architecture,
                              "-Icommon/include", "-Ibench/vendor", "-lcublas", "-o", program},
                .folder = kit.root};
  for (const fs::path& file : fs::directory_iterator(kit.root / "bench/vendor")) {
    if (file.extension() == ".cu") build.arguments.push_back(file.lexically_relative(kit.root));
  }
  must_run(build);
  return run({.arguments = {program}, .role = Command::kGpuHost, .shares_terminal = true})
                 .succeeded()
             ? kSuccess
             : kAnythingLess;
}

int bench_all() {
  std::vector<std::pair<std::string_view, int (*)()>> benchmarks = {{"simulator", bench_simulator},
                                                                    {"regrade", bench_regrade}};
  const bool has_gpu = find_cuda_gpu() && find_nvcc();
  if (has_gpu)
    benchmarks.insert(benchmarks.end(),
                      {{"vendor", bench_vendor}, {"model", bench_model}, {"repeat", bench_repeat}});
  int status = kSuccess;
  for (const auto& [name, benchmark] : benchmarks) {
    print(stdout, fmt::format("\n## warplab bench {}\n\n", name));
    status = std::max(status, benchmark());
  }
  if (!has_gpu)
    print(stdout, "\nNot run, for want of an NVIDIA GPU and nvcc: vendor, model, repeat.\n");
  return status;
}

}  // namespace warplab
