// warplab bench: the simulator beside Oclgrind, the time to regrade, and the tuned solutions.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>

#include "build/compilers.hpp"
#include "cli/benchmarks.hpp"
#include "cli/setup.hpp"
#include "run/program.hpp"
#include "sandbox/process.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"
#include "system/statistics.hpp"

namespace warplab {
namespace {

template <typename Action>
double seconds_of(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <typename Action>
double median_of_three(Action action) {
  return median_of({seconds_of(action), seconds_of(action), seconds_of(action)});
}

void must_run(const Command& command) {
  const Outcome outcome = run(command);
  if (!outcome.succeeded())
    throw Fault(fmt::format("{} failed\n{}", command.arguments[0], outcome.output));
}

struct Usage {
  int floats;
  double seconds = 0;
  double megabytes = 0;
};

// The sizes take turns, so that a slow spell of the machine falls on both. Smallest first.
void simulate_trees(const SimulatorBuild& build, std::array<Usage, 2>& sizes) {
  constexpr int kRounds = 9;
  std::array<std::vector<double>, 2> seconds;
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < sizes.size(); ++i) {
      const ProgramRun request{.arguments = {std::to_string(sizes[i].floats)},
                               .shares_terminal = false};
      seconds[i].push_back(seconds_of([&] {
        if (!run_built_program(build, request).is_clean())
          throw Fault("the benchmark's kernel is not clean");
      }));
      if (round == 0) sizes[i].megabytes = peak_megabytes();
      sizes[i].seconds = median_of(seconds[i]);
    }
  }
}

}  // namespace

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024 / 1e6;
}

int bench_simulator() {
  constexpr int kSize = 1 << 20;
  const Kit kit = find_kit();
  const fs::path folder = kit.root / "bench/simulator";
  Builder builder(kit, Frontend::kAuto);
  const Built<SimulatorBuild> built =
      builder.program_for_simulator({{folder / "tree.cu"}, {}}, 32, false);
  if (const auto* failure = std::get_if<Finding>(&built)) throw Fault(failure->message);

  print(stdout, "| runner | floats | seconds | peak MB |\n|---|--:|--:|--:|\n");
  std::array<Usage, 2> sizes = {Usage{kSize}, Usage{10 * kSize}};
  simulate_trees(std::get<SimulatorBuild>(built), sizes);
  for (const Usage& usage : sizes) {
    print(stdout, fmt::format("| warplab, all checks | {} | {:.3f} | {:.0f} |\n", usage.floats,
                              usage.seconds, usage.megabytes));
  }
  const auto& [small, large] = sizes;
  std::string peer = "Oclgrind is not installed, so there is no peer (apt-get install oclgrind).";
  if (find_program("oclgrind-kernel")) {
    const double seconds = seconds_of([&] {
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
                            usable_cores(), Builder(kit, Frontend::kAuto).frontend_description()));
  for (const Lab& lab : labs)
    print(stdout, fmt::format("| {} | {:.2f} |\n", lab.id,
                              median_of_three([&] { edit_and_grade({lab}); })));
  print(stdout, fmt::format("| all | {:.2f} |\n", median_of_three([&] { edit_and_grade(labs); })));
  return kSuccess;
}

int bench_vendor() {
  const std::optional<Gpu> gpu = find_cuda_gpu();
  const std::optional<fs::path> nvcc = find_nvcc();
  if (!gpu || !nvcc) throw Fault("this benchmark needs an NVIDIA GPU and nvcc");
  const Kit kit = find_kit();
  const ScratchFolder scratch;
  const std::string program = scratch.path() / "vendor";
  Command build{.arguments = {*nvcc, "-O3", "-std=c++17", "-arch=" + gpu->target.architecture,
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

namespace {

using Benchmark = std::function<int()>;

int bench_all(const Benchmark& whole_class) {
  std::vector<std::pair<std::string_view, Benchmark>> benchmarks = {
      {"simulator", bench_simulator}, {"regrade", bench_regrade}, {"class", whole_class}};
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

}  // namespace

Subcommand bench_command() {
  const auto size = std::make_shared<ClassSize>();
  const Benchmark whole_class = [size] { return bench_class(*size); };
  const auto chosen = std::make_shared<Benchmark>([whole_class] { return bench_all(whole_class); });
  const Choice names = one_of<Benchmark>(*chosen, {{"simulator", bench_simulator},
                                                   {"regrade", bench_regrade},
                                                   {"class", whole_class},
                                                   {"vendor", bench_vendor},
                                                   {"model", bench_model},
                                                   {"repeat", bench_repeat}});
  return {"bench",
          "Reproduce the figures in docs/",
          {{"NAME", names, "Which one (default: all that this machine can run)"},
           {"--students", &size->students, "For class: how many"},
           {"--lab", &size->lab, "For class: which lab (default: the first)", Option::kLab}},
          [chosen, size] { return (*chosen)(); }};
}

}  // namespace warplab
