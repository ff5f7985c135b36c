#include "cli/doctor.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/sandbox/confinement.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/score/trial.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {
namespace {

std::string describe_system() {
  utsname names{};
  uname(&names);
  return fmt::format("{} {} on {}, {} cores", names.sysname, names.release, names.machine,
                     usable_cores());
}

std::string describe_course(const Kit& kit) {
  return fmt::format("{} in {}", counted(select_labs(kit.root, {}).size(), "lab"),
                     kit.root.string());
}

std::string describe_simulator(const Kit& kit) {
  Compilers compilers(kit, Frontend::kAuto);
  const Compiler& frontend = compilers.frontend();
  return fmt::format("builds with {} ({}), and links with {}", frontend.description,
                     frontend.program.string(), compilers.linker_for(frontend).program.string());
}

std::string describe_compiler(const Kit& kit) {
  Builder builder(kit, Frontend::kAuto);
  const std::string& wanted = builder.course_compiler();
  if (wanted.empty()) return "the course names none, so any will do";
  if (builder.uses_course_compiler()) return wanted + ", as the course asks";
  return fmt::format("warning: the course grades with {}, so your grades here are provisional",
                     wanted);
}

std::string describe_gpu(const Kit& kit) {
  const std::optional<Gpu> gpu = grade_options(kit, {.speed = SpeedPolicy::kAuto}).gpu;
  if (!gpu) return "none in use, and the labs need none";
  return fmt::format("{} ({}, {} lanes)", gpu->name, gpu->target.architecture,
                     gpu->target.warp_size);
}

std::string describe_speed(const Kit& kit) {
  const GradeOptions options = grade_options(kit, {});
  return options.gpu && options.speed == SpeedSource::kMeasured
             ? "measured on the " + options.gpu->name
             : "modelled for the " + options.profile.name;
}

std::string describe_baselines(const Kit& kit) {
  const sim::CardProfile profile = load_course_profile(kit.root);
  std::vector<std::string> unnamed;
  for (const Lab& lab : select_labs(kit.root, {})) {
    check_baseline_card(lab, profile);
    if (lab.has_speed() && lab.baseline_card.empty()) unnamed.push_back(lab.id);
  }
  if (unnamed.empty()) return "modelled on the course's card";
  return fmt::format(
      "warning: no baseline_card in {}. Modelled grades are right only if those times are the "
      "{}'s.",
      join_with(unnamed, ", "), profile.name);
}

std::string describe_confinement(const Kit& kit) {
  const std::optional<std::string> gap = confinement_gap({kit.root / "solutions", kit.cache});
  return gap ? "enough for your own code only: " + *gap : "Landlock and seccomp";
}

std::string describe_editor() {
  const std::optional<fs::path> clangd = find_program("clangd");
  return clangd
             ? clangd->string() + " can read the labs"
             : "no clangd on PATH; with it, an editor completes and checks kernel.cu as you type";
}

// Only a real grading shows that all the parts work together.
std::string try_grading(const Kit& kit) {
  const Lab lab = select_labs(kit.root, {}).front();
  Builder builder(kit, Frontend::kAuto);
  const LabReport report = try_baseline(lab, grading_with(builder, grade_options(kit, {})));
  return fmt::format(
      "the baseline of {} builds with the standard library, and gets all {} cases right", report.id,
      report.cases);
}

}  // namespace

ExitStatus diagnose_machine() {
  const Kit kit = find_kit();
  bool healthy = true;
  const auto check = [&](std::string_view name, const std::function<std::string()>& describe) {
    try {
      print(stdout, fmt::format("{:<13}{}\n", name, describe()));
    } catch (const Fault& fault) {
      healthy = false;
      print(stdout, fmt::format("{:<13}PROBLEM: {}\n", name, fault.what()));
    }
  };

  check("warplab", [] { return WARPLAB_VERSION; });
  check("system", describe_system);
  check("course", [&] { return describe_course(kit); });
  check("cache", [&] { return kit.cache.string(); });
  check("simulator", [&] { return describe_simulator(kit); });
  if (healthy) check("compiler", [&] { return describe_compiler(kit); });
  check("GPU", [&] { return describe_gpu(kit); });
  check("speed", [&] { return describe_speed(kit); });
  check("baselines", [&] { return describe_baselines(kit); });
  check("confinement", [&] { return describe_confinement(kit); });
  check("editor", describe_editor);
  if (healthy) check("trial", [&] { return try_grading(kit); });

  print(stdout, healthy ? "\nThis machine can grade the labs.\n"
                        : "\nThis machine cannot grade yet: see above.\n");
  return healthy ? ExitStatus::kSuccess : ExitStatus::kFault;
}

}  // namespace warplab
