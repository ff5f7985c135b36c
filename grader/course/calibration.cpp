#include "course/calibration.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/settings_editor.hpp"

namespace warplab {
namespace {

std::string edited_lab_toml(const LabCalibration& figures, const std::string& card) {
  const fs::path file = figures.folder / "lab.toml";
  constexpr const char* kTimeKey = "baseline_microseconds";
  const std::string time = fmt::format("{:.1f}", figures.baseline_seconds * 1e6);
  std::string text = with_value(to_plain_utf8(read_file(file)), kTimeKey, time, kTimeKey);
  text = with_value(text, "baseline_card", toml_string(card), kTimeKey);
  if (figures.target)
    text = with_value(text, "target", fmt::format("{}", *figures.target), kTimeKey);

  // The editor works on lines of text, so check that the result means what was intended.
  const ScratchFolder scratch;
  write_file(scratch.path() / "lab.toml", text);
  const Lab lab = load_lab(scratch.path());
  if (lab.baseline_card != card ||
      lab.first_target() != figures.target.value_or(lab.first_target()))
    throw Fault(
        fmt::format("cannot edit {}: give each key of [speed] a line of its own", file.string()));
  return text;
}

std::string edited_course_toml(const fs::path& root, const fs::path& profile_file) {
  const fs::path file = root / "course.toml";
  const std::string text = fs::exists(file) ? to_plain_utf8(read_file(file)) : "format = 1\n";
  return with_value(text, "profile", toml_string(fs::proximate(profile_file, root).string()),
                    "format");
}

}  // namespace

// The target is a tenth below that speedup, to allow for slower answers that are also valid. But it
// is never less than halfway from the baseline to that speedup.
std::optional<double> target_for(double least_speedup) {
  const double target =
      std::floor(100 * std::max(0.9 * least_speedup, (1 + least_speedup) / 2)) / 100;
  return target > 1 ? std::optional(target) : std::nullopt;
}

std::vector<fs::path> apply_calibration(const fs::path& root, const fs::path& profile_file,
                                        const sim::CardProfile& profile,
                                        const std::vector<LabCalibration>& labs) {
  std::vector<std::pair<fs::path, std::string>> texts = {
      {profile_file, to_toml(profile)},
      {root / "course.toml", edited_course_toml(root, profile_file)}};
  for (const LabCalibration& lab : labs)
    texts.emplace_back(lab.folder / "lab.toml", edited_lab_toml(lab, profile.name));

  std::vector<fs::path> files;
  make_folders(fs::absolute(profile_file).parent_path());
  for (const auto& [file, text] : texts) write_file(files.emplace_back(file), text);
  return files;
}

}  // namespace warplab
