// warplab calibrate
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "build/compilers.hpp"
#include "build/jobs.hpp"
#include "cli/answer_times.hpp"
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

// A target lies this far under the slowest valid answer, to allow for answers not thought of.
constexpr double kTargetShare = 0.9;

// Checked first, so that a slip cannot cost a source file or a long wait.
void check_out_path(const fs::path& path) {
  std::error_code error;
  if (path.extension() != ".toml") throw Fault("--out must name a .toml file");
  if (!fs::is_directory(fs::absolute(path).parent_path(), error)) {
    throw Fault("cannot write " + path.string() + ": there is no such folder");
  }
}

std::string must_run(const Command& command, std::string_view what) {
  Outcome outcome = run(command);
  if (!outcome.succeeded()) throw Fault(fmt::format("cannot {}:\n{}", what, outcome.output));
  return std::move(outcome.output);
}

std::string run_microbenchmarks(const Kit& kit, const Gpu& gpu) {
  const ScratchFolder folder;
  const fs::path program = folder.path() / "card";
  must_run({.arguments = {Compilers(Frontend::kNvcc).nvcc().program, "-O3", "-std=c++17",
                          "-arch=" + gpu.target.architecture,
                          "-I" + (kit.root / "common/include").string(), "-DWARPLAB_WARP_SIZE=32",
                          kit.root / "bench/card/main.cu", "-o", program},
            .folder = folder.path(),
            .limits = kCompilerLimits},
           "build the microbenchmarks");
  return must_run({.arguments = {program},
                   .folder = folder.path(),
                   .role = Command::kGpuHost,
                   .limits = kGpuLimits},
                  "run the microbenchmarks");
}

// What the microbenchmarks do not report keeps its value from `profile`.
sim::CardProfile measure_profile(const Kit& kit, const Gpu& gpu, sim::CardProfile profile) {
  profile.name = gpu.name;
  const std::span<const ProfileField> fields = profile_fields();
  std::istringstream figures(run_microbenchmarks(kit, gpu));
  for (std::string key; figures >> key;) {
    const auto field = std::ranges::find(fields, key, &ProfileField::key);
    double value = 0;
    if (field == fields.end() || !(figures >> value) || value <= 0) {
      throw Fault(
          fmt::format("the microbenchmarks give no sound figure for '{}': is the card busy?", key));
    }
    profile.*field->value = value;
  }
  return profile;
}

// As comments, so that all of the output is a profile.
void propose(const Lab& lab, const std::vector<Answer>& answers) {
  const Answer& baseline = answers.front();
  fmt::print("\n# {}\n", lab.id);
  double least = HUGE_VAL;
  for (const Answer& answer : std::span(answers).subspan(1)) {
    const double measured = baseline.measured_seconds / answer.measured_seconds;
    const double modelled = baseline.modelled_seconds / answer.modelled_seconds;
    fmt::print("#   {}: {:.2f}x measured, {:.2f}x modelled\n", answer.name, measured, modelled);
    least = std::min({least, measured, modelled});
  }
  if (kTargetShare * least > 1) {
    fmt::print("#   target = {:.2f} (now {})\n", kTargetShare * least, lab.target);
  } else {
    fmt::print("#   no target: an answer is hardly faster than the baseline on this card\n");
  }
  fmt::print("#   baseline_microseconds = {:.1f} (now {:.1f}; measured {:.1f})\n",
             baseline.modelled_seconds * 1e6, lab.baseline_seconds * 1e6,
             baseline.measured_seconds * 1e6);
  std::fflush(stdout);
}

// Without `out`, the profile goes to standard output.
int calibrate(const std::string& out) {
  if (!out.empty()) check_out_path(out);
  const Kit kit = find_kit();
  const GradeOptions options = grade_options(kit, {});
  if (!options.gpu || options.gpu->target.platform != GpuTarget::kCuda)
    throw Fault("calibrate needs an NVIDIA GPU and nvcc, and this machine lacks one of them");

  const sim::CardProfile profile = measure_profile(kit, *options.gpu, options.profile);
  if (out.empty()) {
    print(stdout, to_toml(profile));
  } else {
    write_file(out, to_toml(profile));
    fmt::print("# The profile of the {} is in {}\n", profile.name, out);
  }

  Builder builder(kit, Frontend::kNvcc);
  for (const Lab& lab : timed_labs(kit)) {
    std::vector<Answer> answers = shipped_answers(kit, lab);
    measure_answers(answers, builder, lab, *options.gpu);
    model_answers(answers, builder, lab, profile);
    propose(lab, answers);
  }
  return kSuccess;
}

}  // namespace

Subcommand calibrate_command() {
  const auto out = std::make_shared<std::string>();
  return {"calibrate",
          "Measure this GPU's profile, and propose targets",
          {{"--out", out.get(), "Write the profile here", Option::kFile}},
          [out] { return calibrate(*out); }};
}

}  // namespace warplab
