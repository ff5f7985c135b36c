// warplab bench registers: the model's estimate of each kernel's registers, against ptxas.
#include <fmt/core.h>

#include <regex>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/statistics.hpp"
#include "benchmarks.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "simulator/decode/program.hpp"
#include "simulator/ptxas/registers.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/gpu/card_code.hpp"

namespace warplab {
namespace {

struct RegisterCount {
  std::string kernel;
  uint32_t estimated;
  uint32_t by_ptxas;
};

std::vector<RegisterCount> count_registers(const std::string& ptx, const sim::CardProfile& card) {
  const ScratchFolder folder;
  write_file(folder.path() / "card.ptx", ptx_for_card(ptx));
  const std::string report =
      must_run({.arguments = {find_nvcc().value_or("nvcc"), "-cubin", "-Xptxas=-v",
                              fmt::format("-arch=sm_{}", card.architecture), "card.ptx"},
                .folder = folder.path()})
          .output;
  sim::Program program({ptx}, {.optimised = true});
  const std::regex entry(R"(entry function '(\w+)'[^]*?Used (\d+) registers)");
  std::vector<RegisterCount> counts;
  for (std::sregex_iterator found(report.begin(), report.end(), entry), end; found != end;
       ++found) {
    const sim::Kernel& kernel = *program.find_kernel(found->str(1));
    counts.push_back({kernel.function->name,
                      sim::estimate_registers(kernel, card.registers_per_multiprocessor),
                      static_cast<uint32_t>(std::stoul(found->str(2)))});
  }
  return counts;
}

}  // namespace

ExitStatus bench_registers(const std::vector<std::string>& labs) {
  constexpr uint64_t kBlockSize = 256;
  constexpr double kGoal = 0.8;
  const Kit kit = find_kit();
  const sim::CardProfile card = load_course_profile(kit.root);
  Builder builder(kit, Frontend::kNvcc);
  std::vector<double> errors;
  double agreeing = 0;
  for (const Lab& lab :
       timed_labs(labs.empty() ? all_labs(kit.root) : select_labs(kit.root, labs))) {
    std::vector<TimedAnswer> answers = all_answers(kit, lab);
    std::erase_if(answers,
                  [](const TimedAnswer& any) { return any.name.find(':') != std::string::npos; });
    std::vector<std::vector<RegisterCount>> counts(answers.size());
    for_each_in_parallel(answers.size(), usable_cores(), [&](size_t i) {
      const Built<SimulatorBuild> built =
          builder.lab_for_simulator(lab, answers[i].source, 32, true);
      if (std::holds_alternative<Finding>(built)) throw Fault(answers[i].name + " does not build");
      counts[i] = count_registers(std::get<SimulatorBuild>(built).optimised_ptx[0], card);
    });
    for (size_t i = 0; i < answers.size(); ++i) {
      for (const auto& [kernel, estimated, by_ptxas] : counts[i]) {
        errors.push_back(std::abs(1.0 * estimated - by_ptxas));
        if (card.max_resident_blocks(kBlockSize, 0, estimated) ==
            card.max_resident_blocks(kBlockSize, 0, by_ptxas))
          ++agreeing;
        else
          fmt::print("{:>4} estimated {:>4} by ptxas  {}: {}\n", estimated, by_ptxas,
                     answers[i].name, kernel);
      }
    }
  }
  const double share = agreeing / static_cast<double>(errors.size());
  fmt::print(
      "{} kernels: {:.0f} registers off at the median. For {:.0f}% (goal {:.0f}%), as many blocks "
      "of {} threads fit by either count.\n",
      errors.size(), median_of(errors), 100 * share, 100 * kGoal, kBlockSize);
  return success_if(share >= kGoal);
}

}  // namespace warplab
