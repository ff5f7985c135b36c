#include "classroom/ledger/edition.hpp"

#include <fmt/core.h>

#include <set>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/sandbox/confinement.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "course/settings.hpp"
#include "grade/score/grader.hpp"
#include "toolchain/compilers.hpp"

namespace warplab::classroom {
namespace {

std::string short_hash(const std::vector<std::string>& parts) {
  constexpr size_t kDigits = 16;
  std::string hashes;
  for (const std::string& part : parts) hashes += sha256(part);
  return sha256(hashes).substr(0, kDigits);
}

// Leaves out lab.toml, the files that students edit, and editors' hidden files and backups.
std::string hash_folder(const fs::path& folder) {
  std::set<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file() && name != "kernel.cu" && name != "answers.md" &&
        name != "lab.toml" && !name.starts_with('.') && !name.ends_with('~'))
      files.insert(entry.path().lexically_relative(folder).string() + sha256(read_file(entry)));
  }
  return short_hash({files.begin(), files.end()});
}

std::string describe_options(const GradeOptions& options) {
  const sim::Schedule schedule = options.cases.schedule;
  return fmt::format("{} schedule{}{}{}",
                     schedule == sim::Schedule::kLockstep  ? "lockstep"
                     : schedule == sim::Schedule::kForward ? "forward"
                     : schedule == sim::Schedule::kReverse ? "reverse"
                                                           : "random",
                     options.depth == Depth::kQuick ? ", quick" : "",
                     options.has_64_lanes ? "" : ", 32 lanes only",
                     confinement_gap({}) ? ", unconfined" : "");
}

}  // namespace

GradingEnvironment current_environment(const Kit& kit, const GradeOptions& options,
                                       Frontend frontend) {
  Compilers compilers(kit, frontend);
  const std::string gpu = options.gpu ? options.gpu->name : "";
  return {
      .kit = WARPLAB_VERSION "+" +
             short_hash({sha256(read_file("/proc/self/exe")), read_file(kit.runtime_library),
                         hash_folder(kit.common)}),
      .compiler = compilers.frontend().description +
                  (options.gpu ? ", " + compilers.for_gpu(options.gpu->target).description : ""),
      .toolchain = short_hash({compilers.frontend().identity, compilers.host().identity,
                               options.gpu ? compilers.for_gpu(options.gpu->target).identity : ""}),
      .speed = std::string(name_of(options.speed)),
      .card = options.speed == SpeedSource::kMeasured ? gpu : options.profile.name,
      .gpu = gpu,
      .profile = short_hash({Setting::canonical_text(load_course_settings(kit.root).profile, {})}),
      .options = describe_options(options)};
}

std::vector<std::string> differences(const GradingEnvironment& before,
                                     const GradingEnvironment& now) {
  std::vector<std::string> found;
  const auto compare = [&](std::string_view what, const std::string& a, const std::string& b) {
    if (a == b) return;
    found.push_back(
        fmt::format("the {} ({}, now {})", what, a.empty() ? "none" : a, b.empty() ? "none" : b));
  };
  compare("kit", before.kit, now.kit);
  compare("compiler", before.compiler, now.compiler);
  if (before.compiler == now.compiler) compare("toolchain", before.toolchain, now.toolchain);
  compare("speed that counts", before.speed, now.speed);
  compare("GPU", before.gpu, now.gpu);
  compare("card's profile", before.profile, now.profile);
  compare("options", before.options, now.options);
  return found;
}

std::string hash_lab(const Lab& lab) {
  Setting::Names left_out = {"hints", "title", "elective"};
  if (lab.goals().size() == 1) left_out.emplace_back("speed.target");
  std::vector<std::string> parts = {hash_folder(lab.folder),
                                    Setting::canonical_text(lab.folder / "lab.toml", left_out)};
  if (fs::is_directory(lab.hidden_folder())) parts.push_back(hash_folder(lab.hidden_folder()));
  return short_hash(parts);
}

std::optional<Edition> edition_for(const LabPlan& plan, const Lab& lab,
                                   const GradingEnvironment& environment) {
  const auto& [kit, compiler, toolchain, speed, card, gpu, profile, options] = environment;
  std::vector<std::string> changes;
  if (plan.binding) {
    const GradingEnvironment& before = plan.binding->environment;
    if (before.kit != kit || (before.toolchain != toolchain && before.gpu == gpu))
      return std::nullopt;
    changes = differences(before, environment);
    if (plan.binding->seed != plan.seed)
      changes.push_back(fmt::format("the seed ({}, now {})", plan.binding->seed, plan.seed));
  } else if (plan.gpu) {
    changes = differences({.gpu = *plan.gpu}, {.gpu = gpu});
  }
  if (!changes.empty()) {
    throw Fault(fmt::format(
        "this run differs from the one that gave the published marks, in {}. Run it as before, or "
        "give --regrade to grade {} in the new way for everybody",
        join_with(changes, ", "), lab.id));
  }
  const std::string lab_hash = hash_lab(lab);
  const std::string hash =
      short_hash({lab_hash, kit, compiler, toolchain, speed, card, gpu, profile, options,
                  std::to_string(plan.seed), std::to_string(plan.regrades)});
  return Edition{lab.id + "-" + hash, lab_hash, environment, plan.seed, plan.regrades};
}

}  // namespace warplab::classroom
