#include "course/settings.hpp"

#include <random>
#include <set>

#include "base/settings.hpp"

namespace warplab {
namespace {

bool is_compiler_name(const std::string& name) {
  for (int release = kOldestClang; release <= kNewestClang; ++release) {
    if (name == "clang-" + std::to_string(release)) return true;
  }
  return name == "nvcc";
}

}  // namespace

CourseSettings load_course_settings(const fs::path& root) {
  constexpr int kFormat = 1;
  CourseSettings settings{.profile = root / "profiles/h100.toml"};
  if (!fs::exists(root / "course.toml")) return settings;

  const Setting file =
      Setting::load(root / "course.toml", kFormat,
                    {"format", "compiler", "speed", "profile", "labs", "warp_widths"});
  if (const std::optional<Setting> compiler = file.find("compiler")) {
    settings.compiler = compiler->text();
    if (!is_compiler_name(settings.compiler))
      compiler->must(R"(be "nvcc", or a release of clang from 14 on, such as "clang-19")");
  }
  if (const std::optional<Setting> speed = file.find("speed")) {
    settings.speed = static_cast<SpeedPolicy>(speed->one_of({"auto", "measured", "modelled"}));
  }
  if (const std::optional<Setting> profile = file.find("profile")) {
    settings.profile = root / profile->text();
    if (!fs::is_regular_file(settings.profile))
      profile->must("name a file, relative to course.toml");
  }
  if (const std::optional<Setting> labs = file.find("labs")) {
    for (const Setting& lab : labs->list()) settings.labs.push_back(lab.name_or_number());
    if (settings.labs.empty()) labs->must("name at least one lab");
  }
  if (const std::optional<Setting> list = file.find("warp_widths")) {
    std::set<int64_t> widths;
    for (const Setting& width : list->list()) widths.insert(width.whole_number(1));
    settings.has_64_lanes = widths.erase(64) != 0;
    if (widths != std::set<int64_t>{32})
      list->must("be [32] or [32, 64], since speed is modelled with 32 lanes");
  }
  return settings;
}

uint64_t fresh_seed() { return std::random_device{}() % 1'000'000; }

}  // namespace warplab
