#include "course/profile_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/settings.hpp"
#include "course/profile_figures.hpp"
#include "course/settings.hpp"
#include "course/settings_editor.hpp"

namespace warplab {
namespace {

using sim::CardProfile;

constexpr int kProfileFormat = 3;

// A whole number in [card]. The minimums leave room for a block of the largest size.
struct IntegerField {
  std::string_view key;
  uint32_t CardProfile::*value;
  int since_format;
  uint32_t minimum = 1;
};

constexpr auto kIntegerFields = std::to_array<IntegerField>({
    {"multiprocessors", &CardProfile::multiprocessors, 1},
    {"threads_per_multiprocessor", &CardProfile::threads_per_multiprocessor, 2, 1024},
    {"blocks_per_multiprocessor", &CardProfile::blocks_per_multiprocessor, 2},
    {"shared_bytes_per_multiprocessor", &CardProfile::shared_bytes_per_multiprocessor, 2, 48 << 10},
    {"shared_bytes_per_block", &CardProfile::shared_bytes_per_block, 2, 48 << 10},
    {"registers_per_multiprocessor", &CardProfile::registers_per_multiprocessor, 3, 32 << 10},
    {"l2_bytes", &CardProfile::l2_bytes, 1},
});

// The keys that formats 1 and 2 had under other names, and what they are called now.
constexpr auto kEarlierKeys = std::to_array<std::array<std::string_view, 3>>({
    {"throughput", "shuffle_cycles", "shuffle_cycles"},
    {"latency", "arithmetic_cycles", "integer_latency"},
    {"latency", "shared_cycles", "shared_latency"},
    {"latency", "shuffle_result_cycles", "shuffle_latency"},
    {"latency", "barrier_cycles", "barrier_latency"},
    {"latency", "barrier_cycles_per_warp", "barrier_cycles"},
    {"latency", "block_turnover_cycles", "turnover_cycles"},
});

Setting::Names keys_in(std::string_view section, int64_t format) {
  CardProfile any;
  Setting::Names keys;
  for (const ProfileFigure& figure : figures_of(any)) {
    if (figure.section == section) keys.push_back(figure.key);
  }
  for (const auto& [its_section, key, later] : kEarlierKeys) {
    if (format < 3 && its_section == section) keys.push_back(key);
  }
  if (section != "card") return keys;
  for (const IntegerField& field : kIntegerFields) keys.push_back(field.key);
  keys.emplace_back("architecture");
  return keys;
}

// An earlier format keeps all that was measured. Its [fitted] belonged to another model.
void read_figures(const Setting& settings, int64_t format, CardProfile& profile) {
  for (const ProfileFigure& figure : figures_of(profile)) {
    if (format < 3 && (figure.section == "fitted" || figure.section == "instructions")) continue;
    const Setting section = settings[figure.section];
    section.allow_only(keys_in(figure.section, format));
    if (format >= figure.since_format || section.find(figure.key))
      *figure.value = section[figure.key].number_above(0);
  }
  for (const auto& [section, key, later] : kEarlierKeys) {
    if (format < 3) set_profile_value(profile, later, settings[section][key].number_above(0));
  }
}

uint32_t read_architecture(const Setting& setting) {
  const std::string text = setting.text();
  for (uint32_t number = 50; number < 1000; ++number) {
    if (text == fmt::format("sm_{}", number)) return number;
  }
  setting.must(R"(be "sm_50" or later, such as "sm_75")");
}

// Format 1 wrote its whole numbers as reals.
void read_device(const Setting& card, int64_t format, CardProfile& profile) {
  for (const IntegerField& field : kIntegerFields) {
    if (format < field.since_format && !card.find(field.key)) continue;
    const double value = card[field.key].number_from(field.minimum);
    if (value > UINT32_MAX) card[field.key].must("be less than 2^32");
    set_profile_value(profile, field.key, value);
  }
  if (profile.shared_bytes_per_block > profile.shared_bytes_per_multiprocessor)
    card["shared_bytes_per_block"].must("not be more than 'shared_bytes_per_multiprocessor'");
  if (const std::optional<Setting> architecture = card.find("architecture"))
    profile.architecture = read_architecture(*architecture);
}

}  // namespace

bool set_profile_value(CardProfile& profile, std::string_view key, double value) {
  for (const ProfileFigure& figure : figures_of(profile)) {
    if (figure.key != key) continue;
    *figure.value = value;
    return true;
  }
  const auto* field = std::ranges::find(kIntegerFields, key, &IntegerField::key);
  if (field != kIntegerFields.end())
    profile.*field->value = static_cast<uint32_t>(std::llround(value));
  return field != kIntegerFields.end();
}

CardProfile load_profile(const fs::path& file) {
  const Setting settings =
      Setting::load(file, kProfileFormat,
                    {"format", "name", "card", "instructions", "throughput", "latency", "fitted"});
  const int64_t format = settings["format"].whole_number(1);
  CardProfile profile = usual_profile();
  profile.name = settings["name"].text();
  read_figures(settings, format, profile);
  read_device(settings["card"], format, profile);
  return profile;
}

CardProfile load_course_profile(const fs::path& root) {
  return load_profile(load_course_settings(root).profile);
}

sim::DeviceSpec load_course_device(const fs::path& root) {
  const fs::path file = load_course_settings(root).profile;
  if (!fs::exists(file)) return {};
  const CardProfile profile = load_profile(file);
  return static_cast<const sim::DeviceSpec&>(profile);
}

std::string to_toml(CardProfile profile) {
  std::string text =
      fmt::format("format = {}\nname = {}\n", kProfileFormat, toml_string(profile.name));
  text += fmt::format("\n[card]\narchitecture = \"sm_{}\"\n", profile.architecture);
  for (const IntegerField& field : kIntegerFields)
    text += fmt::format("{} = {}\n", field.key, profile.*field.value);
  std::string_view section = "card";
  for (const ProfileFigure& figure : figures_of(profile)) {
    if (figure.section != section) text += fmt::format("\n[{}]\n", figure.section);
    section = figure.section;
    text += fmt::format("{} = {:.4g}\n", figure.key, *figure.value);
  }
  return text;
}

}  // namespace warplab
