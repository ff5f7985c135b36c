#include "course/calibration.hpp"

#include <fmt/core.h>

#include <cmath>

#include "course/profile_file.hpp"
#include "course/settings_editor.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

std::string edited_lab(const LabFigures& figures, const std::string& card) {
  const fs::path file = figures.folder / "lab.toml";
  constexpr const char* kTime = "baseline_microseconds";
  const std::string time = fmt::format("{:.1f}", figures.baseline_seconds * 1e6);
  std::string text = with_value(to_plain_utf8(read_file(file)), kTime, time, kTime);
  text = with_value(text, "baseline_card", toml_string(card), kTime);
  if (figures.target) text = with_value(text, "target", fmt::format("{}", *figures.target), kTime);

  const ScratchFolder scratch;
  write_file(scratch.path() / "lab.toml", text);
  const Lab lab = load_lab(scratch.path());
  if (lab.baseline_card != card || lab.target != figures.target.value_or(lab.target))
    throw Fault(
        fmt::format("cannot edit {}: give each key of [speed] a line of its own", file.string()));
  return text;
}

std::string edited_course(const fs::path& root, const fs::path& profile_file) {
  const fs::path file = root / "course.toml";
  const std::string text = fs::exists(file) ? to_plain_utf8(read_file(file)) : "format = 1\n";
  return with_value(text, "profile", toml_string(fs::proximate(profile_file, root).string()),
                    "format");
}

}  // namespace

// A target lies a tenth under that answer, to allow for answers not thought of, or else halfway.
std::optional<double> target_for(double least_speedup) {
  const double target =
      std::floor(100 * std::max(0.9 * least_speedup, (1 + least_speedup) / 2)) / 100;
  return target > 1 ? std::optional(target) : std::nullopt;
}

std::vector<fs::path> apply_calibration(const fs::path& root, const fs::path& profile_file,
                                        const sim::CardProfile& profile,
                                        const std::vector<LabFigures>& labs) {
  std::vector<std::pair<fs::path, std::string>> texts = {
      {profile_file, to_toml(profile)}, {root / "course.toml", edited_course(root, profile_file)}};
  for (const LabFigures& lab : labs)
    texts.emplace_back(lab.folder / "lab.toml", edited_lab(lab, profile.name));

  std::vector<fs::path> files;
  make_folders(fs::absolute(profile_file).parent_path());
  for (const auto& [file, text] : texts) write_file(files.emplace_back(file), text);
  return files;
}

}  // namespace warplab
