#include "course/profile_file.hpp"

#include <fmt/core.h>

#include <array>
#include <iomanip>
#include <sstream>

#include "system/settings.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

using sim::CardProfile;

constexpr int kFormat = 1;

constexpr auto kFields = std::to_array<ProfileField>({
    {"card", "multiprocessors", &CardProfile::multiprocessors},
    {"card", "cycles_per_second", &CardProfile::cycles_per_second},
    {"card", "l1_bytes", &CardProfile::l1_bytes},
    {"card", "l2_bytes", &CardProfile::l2_bytes},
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

Setting::Words keys_in(std::string_view section) {
  Setting::Words keys;
  for (const ProfileField& field : kFields) {
    if (field.section == section) keys.push_back(field.key);
  }
  return keys;
}

}  // namespace

std::span<const ProfileField> profile_fields() { return kFields; }

CardProfile load_profile(const fs::path& file) {
  const Setting settings =
      Setting::load(file, kFormat, {"format", "name", "card", "throughput", "latency", "fitted"});
  CardProfile profile{.name = settings["name"].text()};
  for (const ProfileField& field : kFields) {
    const Setting section = settings[field.section];
    section.allow_only(keys_in(field.section));
    profile.*field.value = section[field.key].number_above(0);
  }
  return profile;
}

std::string to_toml(const CardProfile& profile) {
  std::ostringstream text;
  text << "format = " << kFormat << "\nname = " << std::quoted(printable(profile.name)) << '\n';
  std::string_view section;
  for (const ProfileField& field : kFields) {
    if (field.section != section) text << "\n[" << field.section << "]\n";
    section = field.section;
    text << fmt::format("{} = {:.4g}\n", field.key, profile.*field.value);
  }
  return text.str();
}

}  // namespace warplab
