// warplab bench: the command itself, the time to regrade, and the tuned solutions.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "build/compilers.hpp"
#include "cli/benchmarks.hpp"
#include "cli/setup.hpp"
#include "sandbox/process.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"
#include "system/statistics.hpp"

namespace warplab {
namespace {

Outcome must_run(const Command& command) {
  Outcome outcome = run(command);
  if (!outcome.succeeded())
    throw Fault(fmt::format("{} failed\n{}", command.arguments[0], outcome.output));
  return outcome;
}

}  // namespace

int bench_regrade(const std::vector<std::string>& labs) {
  const Kit kit = find_kit();
  const ScratchFolder work;
  // A new comment is an edit, so nothing of the answer comes from the cache.
  uint64_t peak_bytes = 0;
  const auto edit_and_grade = [&](const Lab& lab, const char* depth) {
    make_folders(work.path() / "labs" / lab.id);
    write_file(work.path() / "labs" / lab.id / "kernel.cu",
               fmt::format("{}// {}\n", read_file(kit.root / "solutions" / lab.id / "kernel.cu"),
                           std::random_device{}()));
    peak_bytes = must_run({.arguments = {fs::read_symlink("/proc/self/exe"), "grade", lab.id, depth,
                                         "--backend", "sim", "--from", work.path()}})
                     .peak_bytes;
  };
  const std::optional<fs::path> nvcc = find_nvcc();
  write_file(
      work.path() / "small.cu",
      "#include <cstdio>\n__global__ void k() {}\nint main() { k<<<1, 1>>>(); puts(\"\"); }\n");
  const auto build_with_nvcc = [&] {
    if (nvcc) must_run({.arguments = {*nvcc, "small.cu"}, .folder = work.path()});
  };

  print(stdout, fmt::format("{} cores, {}\n\n| regraded after an edit | quick, s | of an nvcc "
                            "build | whole, s | peak MB |\n|---|--:|--:|--:|--:|\n",
                            usable_cores(), Builder(kit, Frontend::kAuto).frontend_description()));
  for (const Lab& lab : select_labs(kit.root, labs)) {
    edit_and_grade(lab, "--quick");
    std::vector<double> quick;
    std::vector<double> bare;
    std::vector<double> whole;
    for (int round = 0; round < 3; ++round) {
      bare.push_back(seconds_of(build_with_nvcc));
      quick.push_back(seconds_of([&] { edit_and_grade(lab, "--quick"); }));
      whole.push_back(seconds_of([&] { edit_and_grade(lab, "--thorough"); }));
    }
    print(stdout, fmt::format("| {} | {:.2f} | {} | {:.1f} | {} |\n", lab.id, median_of(quick),
                              nvcc ? fmt::format("{:.2f}", median_of(quick) / median_of(bare)) : "",
                              median_of(whole), peak_bytes / 1'000'000));
  }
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

int bench_all(const Benchmark& regrade, const Benchmark& whole_class, const Benchmark& model) {
  std::vector<std::pair<std::string_view, Benchmark>> benchmarks = {
      {"simulator", bench_simulator}, {"regrade", regrade}, {"class", whole_class}};
  const bool has_gpu = find_cuda_gpu() && find_nvcc();
  if (has_gpu)
    benchmarks.insert(benchmarks.end(),
                      {{"vendor", bench_vendor}, {"model", model}, {"repeat", bench_repeat}});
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
  const auto frontend = std::make_shared<Frontend>(Frontend::kAuto);
  const auto labs = std::make_shared<std::vector<std::string>>();
  const Benchmark regrade = [labs] { return bench_regrade(*labs); };
  const Benchmark model = [=] { return bench_model(*frontend, *labs); };
  const auto chosen =
      std::make_shared<Benchmark>([=] { return bench_all(regrade, whole_class, model); });
  Option compiler = frontend_option(*frontend);
  compiler.help = "For model: whose PTX (default: nvcc's, if it is installed)";
  const Choice names = one_of<Benchmark>(*chosen, {{"simulator", bench_simulator},
                                                   {"regrade", regrade},
                                                   {"class", whole_class},
                                                   {"vendor", bench_vendor},
                                                   {"model", model},
                                                   {"repeat", bench_repeat}});
  return {"bench",
          "Reproduce the figures in docs/",
          {{"NAME", names, "Which one (default: all that this machine can run)"},
           {"--students", &size->students, "For class: how many"},
           {"--lab", &size->lab, "For class: which lab (default: the first)", Option::kLab},
           {"--labs", labs.get(), "For regrade and model: which labs (default: the course's)",
            Option::kLab},
           compiler},
          [chosen, size, frontend] { return (*chosen)(); }};
}

}  // namespace warplab
