// warplab bench regrade: the time to grade a lab again after an edit, beside one nvcc build.
#include <fmt/core.h>

#include <random>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "benchmarks.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {

ExitStatus bench_regrade(const std::vector<std::string>& labs) {
  const Kit kit = find_kit();
  const ScratchFolder work;
  uint64_t peak_bytes = 0;
  // A new comment is an edit, so nothing of the answer comes from the cache.
  const auto edit_and_grade = [&](const Lab& lab, bool quick) {
    make_folders(work.path() / "labs" / lab.id);
    write_file(work.path() / "labs" / lab.id / "kernel.cu",
               fmt::format("{}// {}\n", read_file(kit.root / "solutions" / lab.id / "kernel.cu"),
                           std::random_device{}()));
    Command grade{.arguments = {grader_program(), "grade", lab.id, "--backend", "sim", "--from",
                                work.path()}};
    if (quick) grade.arguments.emplace_back("--quick");
    peak_bytes = must_run(grade).peak_bytes;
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
    edit_and_grade(lab, true);
    std::vector<double> quick;
    std::vector<double> bare;
    std::vector<double> whole;
    for (int round = 0; round < 3; ++round) {
      bare.push_back(seconds_of(build_with_nvcc));
      quick.push_back(seconds_of([&] { edit_and_grade(lab, true); }));
      whole.push_back(seconds_of([&] { edit_and_grade(lab, false); }));
    }
    print(stdout, fmt::format("| {} | {:.2f} | {} | {:.1f} | {} |\n", lab.id, median_of(quick),
                              nvcc ? fmt::format("{:.2f}", median_of(quick) / median_of(bare)) : "",
                              median_of(whole), peak_bytes / 1'000'000));
  }
  return ExitStatus::kSuccess;
}

}  // namespace warplab
