#include "course/profile_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/settings.hpp"
#include "course/settings.hpp"
#include "course/settings_editor.hpp"

namespace warplab {
namespace {

using sim::CardProfile;

constexpr int kProfileFormat = 2;

// A real number in the file. A file of a format before `since_format` may leave it out.
struct RealField {
  std::string_view section;
  std::string_view key;
  double CardProfile::*value;
  int since_format = 1;
};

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
    {"l2_bytes", &CardProfile::l2_bytes, 1},
});

constexpr auto kRealFields = std::to_array<RealField>({
    {"card", "cycles_per_second", &CardProfile::cycles_per_second},
    {"card", "l1_bytes", &CardProfile::l1_bytes},
    {"throughput", "read_bytes_per_second", &CardProfile::read_bytes_per_second},
    {"throughput", "copy_bytes_per_second", &CardProfile::copy_bytes_per_second},
    {"throughput", "l2_bytes_per_second", &CardProfile::l2_bytes_per_second},
    {"throughput", "multiprocessor_bytes_per_cycle", &CardProfile::multiprocessor_bytes_per_cycle},
    {"throughput", "shuffle_cycles", &CardProfile::shuffle_cycles},
    {"throughput", "atomic_seconds", &CardProfile::atomic_seconds},
    {"throughput", "block_start_seconds", &CardProfile::block_start_seconds},
    {"latency", "arithmetic_cycles", &CardProfile::arithmetic_cycles},
    {"latency", "shared_cycles", &CardProfile::shared_cycles},
    {"latency", "shuffle_result_cycles", &CardProfile::shuffle_result_cycles},
    {"latency", "barrier_cycles", &CardProfile::barrier_cycles},
    {"latency", "barrier_cycles_per_warp", &CardProfile::barrier_cycles_per_warp},
    {"latency", "l1_cycles", &CardProfile::l1_cycles},
    {"latency", "l2_cycles", &CardProfile::l2_cycles},
    {"latency", "memory_cycles", &CardProfile::memory_cycles},
    {"latency", "block_turnover_cycles", &CardProfile::block_turnover_cycles},
    {"latency", "call_seconds", &CardProfile::call_seconds},
    {"latency", "launch_seconds", &CardProfile::launch_seconds},
    {"latency", "wait_seconds", &CardProfile::wait_seconds, 2},
    {"latency", "free_seconds", &CardProfile::free_seconds, 2},
    {"latency", "print_seconds", &CardProfile::print_seconds, 2},
    {"fitted", "slots_per_cycle", &CardProfile::slots_per_cycle},
    {"fitted", "shared_atomic_cycles", &CardProfile::shared_atomic_cycles},
    {"fitted", "branch_cycles", &CardProfile::branch_cycles},
    {"fitted", "straggler_cycles", &CardProfile::straggler_cycles},
    {"fitted", "store_line_seconds", &CardProfile::store_line_seconds},
    {"fitted", "scatter_factor", &CardProfile::scatter_factor},
    {"fitted", "l1_share", &CardProfile::l1_share},
    {"fitted", "l2_share", &CardProfile::l2_share},
    {"fitted", "throughput_norm", &CardProfile::throughput_norm},
    {"fitted", "latency_norm", &CardProfile::latency_norm},
});

Setting::Names keys_in(std::string_view section) {
  Setting::Names keys;
  for (const RealField& field : kRealFields) {
    if (field.section == section) keys.push_back(field.key);
  }
  if (section != "card") return keys;
  for (const IntegerField& field : kIntegerFields) keys.push_back(field.key);
  keys.emplace_back("architecture");
  return keys;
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
  if (const auto* field = std::ranges::find(kRealFields, key, &RealField::key);
      field != kRealFields.end()) {
    profile.*field->value = value;
    return true;
  }
  const auto* field = std::ranges::find(kIntegerFields, key, &IntegerField::key);
  if (field != kIntegerFields.end())
    profile.*field->value = static_cast<uint32_t>(std::llround(value));
  return field != kIntegerFields.end();
}

CardProfile load_profile(const fs::path& file) {
  const Setting settings = Setting::load(
      file, kProfileFormat, {"format", "name", "card", "throughput", "latency", "fitted"});
  const int64_t format = settings["format"].whole_number(1);
  CardProfile profile;
  profile.name = settings["name"].text();
  for (const RealField& field : kRealFields) {
    const Setting section = settings[field.section];
    section.allow_only(keys_in(field.section));
    if (format < field.since_format && !section.find(field.key)) continue;
    profile.*field.value = section[field.key].number_above(0);
  }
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

std::string to_toml(const CardProfile& profile) {
  std::string text =
      fmt::format("format = {}\nname = {}\n", kProfileFormat, toml_string(profile.name));
  text += fmt::format("\n[card]\narchitecture = \"sm_{}\"\n", profile.architecture);
  for (const IntegerField& field : kIntegerFields)
    text += fmt::format("{} = {}\n", field.key, profile.*field.value);
  std::string_view section = "card";
  for (const RealField& field : kRealFields) {
    if (field.section != section) text += fmt::format("\n[{}]\n", field.section);
    section = field.section;
    text += fmt::format("{} = {:.4g}\n", field.key, profile.*field.value);
  }
  return text;
}

}  // namespace warplab
