#include "grade/choices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"
#include "toolchain/gpu/discovery.hpp"

namespace warplab {
namespace {

// Nobody edits an installed kit, so this looks for labs/ in the working folder and its parents.
fs::path nearest_labs(const Kit& kit) {
  const std::vector<Lab> labs = all_labs(kit.root);
  for (fs::path folder = fs::current_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const auto is_here = [&](const Lab& lab) {
      std::error_code error;
      return fs::is_directory(folder / "labs" / lab.id, error);
    };
    if (std::any_of(labs.begin(), labs.end(), is_here)) return folder / "labs";
  }
  print(stderr,
        "warplab: there are no labs in this folder, so these are the installed skeletons. For a "
        "copy to work in: warplab release DIR\n");
  return kit.root / "labs";
}

std::optional<Gpu> choose_gpu(const Kit& kit, const CourseSettings& course, Backend backend) {
  const auto with_right_width = [&](std::optional<Gpu> gpu) {
    if (gpu && gpu->target.warp_size == 64 && !course.has_64_lanes)
      throw Fault(
          fmt::format("the {} has 64 lanes, which course.toml's warp_widths lacks", gpu->name));
    return gpu;
  };
  if (backend == Backend::kSimulator) return std::nullopt;
  if (backend == Backend::kCuda) return require_gpu(kit, GpuTarget::kCuda);
  if (backend == Backend::kHip) return with_right_width(require_gpu(kit, GpuTarget::kHip));
  try {
    return with_right_width(find_usable_gpu(kit));
  } catch (const Fault& fault) {
    // The user did not ask for the card, so grading goes on without it.
    print(stderr, fmt::format("warplab: only the simulator is used, since {}\n", fault.what()));
    return std::nullopt;
  }
}

}  // namespace

fs::path answers_folder(const Kit& kit, const std::string& from) {
  if (from.empty()) return for_display(kit.installed ? nearest_labs(kit) : kit.root / "labs");
  if (!fs::is_directory(from)) throw Fault(fmt::format("--from: {} is not a folder", from));
  return fs::path(from) / "labs";
}

GradeOptions grade_options(const Kit& kit, const GradingChoices& choices) {
  const CourseSettings course = load_course_settings(kit.root);
  GradeOptions options{
      .cases = {choices.seed ? *choices.seed : fresh_seed(), choices.schedule},
      .profile = load_profile(course.profile),
      .gpu = choices.quick ? std::nullopt : choose_gpu(kit, course, choices.backend),
      .depth = choices.quick ? Depth::kQuick : Depth::kWhole,
      .has_64_lanes = course.has_64_lanes};

  const SpeedPolicy policy = choices.speed.value_or(course.speed);
  if (policy == SpeedPolicy::kMeasured && !options.gpu && !choices.quick) {
    throw Fault(
        "the speed that counts is the measured one, which needs a GPU; --speed modelled gives an "
        "estimate without");
  }
  options.speed = options.gpu && policy != SpeedPolicy::kModelled ? SpeedSource::kMeasured
                                                                  : SpeedSource::kModelled;
  return options;
}

Report start_report(const GradeOptions& options, Builder& builder) {
  return {.seed = options.cases.seed,
          .compiler = builder.frontend_description(),
          .course_compiler = builder.course_compiler(),
          .has_other_compiler = !builder.uses_course_compiler(),
          .gpu = options.gpu ? options.gpu->name : ""};
}

void show_case(const Lab& lab, const Case& test) {
  // Small cases go by too fast to read, so only some are shown.
  constexpr uint64_t kSweepStride = 64;
  if (!test.is_listed()) return show_progress(lab.id + ", searching for a case that fails...");
  if (test.tier == Tier::kSweep && test.ordinal % kSweepStride != 0) return;
  show_progress(
      fmt::format("{}, {} tier: {}...", lab.id, name_of(test.tier), printable(describe(test))));
}

}  // namespace warplab
