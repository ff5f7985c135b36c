#include "cli/setup.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "build/compilers.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

// Nobody edits an installation, so the answers are sought from the working folder upwards.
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

std::optional<Gpu> find_amd_gpu(const Kit& kit) {
  return find_hip_gpu(Builder(kit, Frontend::kAuto).hip_card_finder());
}

// A card that cannot be used is no reason not to grade.
std::optional<Gpu> any_usable_gpu(const Kit& kit) {
  try {
    if (std::optional<Gpu> gpu = find_cuda_gpu()) {
      const std::optional<fs::path> nvcc = find_nvcc();
      if (!nvcc) throw Fault(fmt::format("there is an {}, but no nvcc to build for it", gpu->name));
      if (can_target(*nvcc, gpu->target.architecture)) return gpu;
      throw Fault(fmt::format("{} cannot build for the {} ({})", nvcc->string(), gpu->name,
                              gpu->target.architecture));
    }
    if (has_amd_driver() && find_hipcc()) return find_amd_gpu(kit);
  } catch (const Fault& fault) {
    print(stderr, fmt::format("warplab: only the simulator is used, since {}\n", fault.what()));
  }
  return std::nullopt;
}

std::optional<Gpu> choose_gpu(const Kit& kit, Backend backend) {
  if (backend == Backend::kSimulator) return std::nullopt;
  if (backend == Backend::kAuto) return any_usable_gpu(kit);

  const bool hip = backend == Backend::kHip;
  // With a driver but no hipcc, the search fails, and says what to install.
  std::optional<Gpu> gpu = !hip                               ? find_cuda_gpu()
                           : has_amd_driver() || find_hipcc() ? find_amd_gpu(kit)
                                                              : std::nullopt;
  if (!gpu)
    throw Fault(fmt::format("no {} GPU was found; --backend sim grades without one",
                            hip ? "AMD" : "NVIDIA"));
  return gpu;
}

}  // namespace

Option labs_option(std::vector<std::string>& labs, const std::string& name) {
  return {name, &labs, "A number, a name or a path: 2, 02-tree-reduction (default: all)",
          Option::kLab};
}

Option from_option(std::string& folder) {
  return {"--from", &folder, "Take the answers from DIR/labs/NN-name/kernel.cu", Option::kFolder};
}

Option frontend_option(Frontend& frontend) {
  return {"--frontend",
          one_of<Frontend>(frontend, {{"clang", Frontend::kClang}, {"nvcc", Frontend::kNvcc}}),
          "The compiler for the simulator (default: clang if there is one)"};
}

Option schedule_option(sim::Schedule& schedule) {
  using sim::Schedule;
  return {"--schedule",
          one_of<Schedule>(schedule, {{"lockstep", Schedule::kLockstep},
                                      {"forward", Schedule::kForward},
                                      {"reverse", Schedule::kReverse},
                                      {"random", Schedule::kRandom}}),
          "The order in which lanes, warps and blocks run (default: lockstep)"};
}

Option warp_option(int& warp_size) {
  return {"--warp", one_of<int>(warp_size, {{"32", 32}, {"64", 64}}),
          "Lanes in a warp (default: 32)"};
}

Option include_option(std::vector<std::string>& folders) {
  return {.name = "-I",
          .destination = &folders,
          .help = "Look for headers here too",
          .names = Option::kFolder,
          .must_exist = true,
          .one_at_a_time = true};
}

Option macro_option(std::vector<std::string>& macros) {
  return {.name = "-D",
          .destination = &macros,
          .help = "Define a macro: NAME or NAME=VALUE",
          .one_at_a_time = true};
}

std::vector<Option> grading_options(GradingChoices& choices) {
  return {
      {"--backend",
       one_of<Backend>(choices.backend, {{"auto", Backend::kAuto},
                                         {"sim", Backend::kSimulator},
                                         {"cuda", Backend::kCuda},
                                         {"hip", Backend::kHip}}),
       "Whether a GPU is used beside the simulator (default: if there is one)"},
      {"--speed",
       one_of<SpeedPolicy>(choices.speed, {{"auto", SpeedPolicy::kAuto},
                                           {"measured", SpeedPolicy::kMeasured},
                                           {"modelled", SpeedPolicy::kModelled}}),
       "Which speed counts (default: as course.toml says)"},
      {"--seed", &choices.seed, "Repeats the cases of an earlier run"},
      {"--quick", &choices.quick, "Leave out the large cases and the GPU, for a provisional score"},
      {.name = "--thorough",
       .destination = &choices.thorough,
       .help = "Run every case, which is the default",
       .excludes = "--quick"},
      frontend_option(choices.frontend),
      schedule_option(choices.schedule)};
}

fs::path answers_folder(const Kit& kit, const std::string& from) {
  if (from.empty()) return for_display(kit.installed ? nearest_labs(kit) : kit.root / "labs");
  if (!fs::is_directory(from)) throw Fault(fmt::format("--from: {} is not a folder", from));
  return fs::path(from) / "labs";
}

GradeOptions grade_options(const Kit& kit, const GradingChoices& choices) {
  const CourseSettings course = load_course_settings(kit.root);
  GradeOptions options{.cases = {choices.seed ? *choices.seed : fresh_seed(), choices.schedule},
                       .profile = load_profile(course.profile),
                       .gpu = choices.quick ? std::nullopt : choose_gpu(kit, choices.backend),
                       .depth = choices.quick ? Depth::kQuick : Depth::kWhole};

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

bool is_terminal(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Style style_for(std::FILE* stream) {
  const char* refusal = std::getenv("NO_COLOR");
  return {.colour = is_terminal(stream) && (refusal == nullptr || *refusal == '\0')};
}

void print(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void show_progress(std::string_view text) {
  if (is_terminal(stderr)) print(stderr, fmt::format("\r\033[K{:.78}", text));
}

// The sweep's cases go by too fast to read.
void show_case(const Lab& lab, const Case& test) {
  constexpr uint64_t kSweepStride = 64;
  if (test.tier == Tier::kSweep && test.ordinal % kSweepStride != 0) return;
  show_progress(
      fmt::format("{}, {} tier: {}...", lab.id, name_of(test.tier), printable(describe(test))));
}

void clear_progress() { show_progress(""); }

void clear_screen() {
  clear_progress();
  if (is_terminal(stdout)) print(stdout, "\033[H\033[2J");
}

void check_output_path(std::string_view option, const std::string& path) {
  if (path.empty()) return;
  const fs::path file(path);
  for (const char* source : {".cu", ".cuh", ".hip", ".cpp", ".cc", ".c", ".hpp", ".h", ".toml"}) {
    if (file.extension() == source)
      throw Fault(
          fmt::format("{} takes the file to write, and {} looks like a source file", option, path));
  }
  if (fs::is_directory(file) || !fs::is_directory(fs::absolute(file).parent_path())) {
    throw Fault(fmt::format("cannot write {}: it must be a file in a folder that exists", path));
  }
}

fs::path for_display(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

}  // namespace warplab
