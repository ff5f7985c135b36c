#include "classroom/grading_environment.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/sandbox/confinement.hpp"
#include "course/settings.hpp"
#include "grade/score/grader.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/compilers.hpp"

namespace warplab::classroom {
namespace {

// Reads the file in pieces, since it may be as large as the grader itself.
std::string fingerprint_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw system_fault("cannot read " + path.string());
  std::string sum;
  std::string piece(65536, '\0');
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
    sum = fingerprint(sum + piece.substr(0, file.gcount()));
  return sum;
}

// Leaves out lab.toml, the files that students edit, and editors' hidden files and backups.
std::string fingerprint_folder(const fs::path& folder) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file() && name != "kernel.cu" && name != "answers.md" &&
        name != "lab.toml" && !name.starts_with('.') && !name.ends_with('~'))
      files.insert(entry.path());
  }
  CacheKey contents;
  for (const fs::path& file : files) {
    contents.add(file.lexically_relative(folder).string());
    contents.add(fingerprint_file(file));
  }
  return fingerprint(contents.text());
}

// Describes the settings in lab.toml that a result depends on.
std::string describe_settings(const Lab& lab) {
  std::string text = fmt::format("{} {} {} {} {}", lab.points.results, lab.points.synchronisation,
                                 lab.points.speed, lab.baseline_seconds, lab.baseline_card);
  for (const Rule& rule : lab.rules) {
    text += fmt::format("\n{} {} {}", name_of(rule.counter), rule.per, rule.reason);
    for (const std::optional<Bound>& bound : {rule.at_least, rule.at_most})
      text += bound ? fmt::format(" {} {}", bound->at_32, bound->at_64) : " none";
  }
  return text;
}

std::string describe_options(const GradeOptions& options) {
  const sim::Schedule schedule = options.cases.schedule;
  return fmt::format("{} schedule{}{}",
                     schedule == sim::Schedule::kLockstep  ? "lockstep"
                     : schedule == sim::Schedule::kForward ? "forward"
                     : schedule == sim::Schedule::kReverse ? "reverse"
                                                           : "random",
                     options.depth == Depth::kQuick ? ", quick" : "",
                     confinement_gap({}) ? ", unconfined" : "");
}

}  // namespace

uint64_t regrade_count(const RegradeCounts& rounds, const std::string& lab) {
  return rounds.contains(lab) ? rounds.at(lab) : 0;
}

std::string kit_version(const Kit& kit) {
  const std::string grader =
      fingerprint(fingerprint_file("/proc/self/exe") + fingerprint_file(kit.runtime_library) +
                  fingerprint_folder(kit.common));
  return WARPLAB_VERSION "+" + grader.substr(0, 12);
}

GradingEnvironment current_environment(const Kit& kit, const GradeOptions& options,
                                       Frontend frontend, const RegradeCounts& rounds) {
  Compilers compilers(kit, frontend);
  const std::string gpu = options.gpu ? options.gpu->name : "";
  return {
      .seed = options.cases.seed,
      .rounds = rounds,
      .kit = kit_version(kit),
      .compiler = compilers.frontend().description +
                  (options.gpu ? ", " + compilers.for_gpu(options.gpu->target).description : ""),
      .toolchain =
          fingerprint(compilers.frontend().identity + compilers.host().identity +
                      (options.gpu ? compilers.for_gpu(options.gpu->target).identity : "")),
      .speed = std::string(name_of(options.speed)),
      .card = options.speed == SpeedSource::kMeasured ? gpu : options.profile.name,
      .gpu = gpu,
      .profile = fingerprint_file(load_course_settings(kit.root).profile),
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
  compare("seed", std::to_string(before.seed), std::to_string(now.seed));
  compare("kit", before.kit, now.kit);
  compare("compiler", before.compiler, now.compiler);
  if (before.compiler == now.compiler) compare("toolchain", before.toolchain, now.toolchain);
  compare("speed that counts", before.speed, now.speed);
  compare("GPU", before.gpu, now.gpu);
  compare("card's profile", before.profile, now.profile);
  compare("options", before.options, now.options);
  return found;
}

std::string digest_environment(const Lab& lab, const GradingEnvironment& environment) {
  const auto& [seed, rounds, kit, compiler, toolchain, speed, card, gpu, profile, options] =
      environment;
  CacheKey all;
  for (const std::string& part :
       {std::to_string(seed), std::to_string(regrade_count(rounds, lab.id)), kit, compiler,
        toolchain, speed, card, gpu, profile, options, fingerprint_folder(lab.folder),
        describe_settings(lab)})
    all.add(part);
  return lab.id + "-" + fingerprint(all.text());
}

}  // namespace warplab::classroom
