#include "simulator/cost/profile.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab::sim {
namespace {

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

[[noreturn]] void reject(const toml::source_region& where, std::string_view problem) {
  throw Fault(fmt::format("{}:{}: {}", where.path ? *where.path : "the profile",
                          std::max(where.begin.line, 1U), printable(problem)));
}

toml::table parse(const fs::path& file) {
  try {
    return toml::parse(to_plain_utf8(read_file(file)), file.string());
  } catch (const toml::parse_error& error) {
    reject(error.source(), error.description());
  }
}

const toml::node& require(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) reject(table.source(), fmt::format("the key '{}' is missing", key));
  return *node;
}

void reject_unknown_keys(const toml::table& file) {
  for (const auto& [section, node] : file) {
    if (section == "format" || section == "name") continue;
    if (!node.is_table() ||
        std::ranges::count(kFields, section.str(), &ProfileField::section) == 0) {
      reject(section.source(), fmt::format("unknown section '{}'", section.str()));
    }
    for (const auto& [key, value] : *node.as_table()) {
      const auto field = std::ranges::find(kFields, key.str(), &ProfileField::key);
      if (field != kFields.end() && field->section == section.str()) continue;
      reject(key.source(), fmt::format("unknown key '{}' in [{}]", key.str(), section.str()));
    }
  }
}

double read_field(const toml::table& file, const ProfileField& field) {
  const toml::node& node = require(*require(file, field.section).as_table(), field.key);
  const double value = node.value_or(0.0);
  if (!std::isfinite(value) || value <= 0) {
    reject(node.source(), fmt::format("'{}' must be a number above 0", field.key));
  }
  return value;
}

}  // namespace

std::span<const ProfileField> profile_fields() { return kFields; }

CardProfile load_profile(const fs::path& file) {
  const toml::table table = parse(file);
  const toml::node& format = require(table, "format");
  if (format.value_exact<int64_t>() != kFormat) {
    reject(format.source(),
           fmt::format("'format' must be {}: another may need a newer warplab", kFormat));
  }
  reject_unknown_keys(table);

  const toml::node& name = require(table, "name");
  if (!name.is_string()) reject(name.source(), "'name' must be some text in quotes");
  CardProfile profile{.name = name.as_string()->get()};
  for (const ProfileField& field : kFields) profile.*field.value = read_field(table, field);
  return profile;
}

std::string to_toml(const CardProfile& profile) {
  std::ostringstream text;
  text << "format = " << kFormat << "\nname = "
       << toml::toml_formatter(toml::value<std::string>(profile.name), toml::format_flags::none)
       << '\n';
  std::string_view section;
  for (const ProfileField& field : kFields) {
    if (field.section != section) text << "\n[" << field.section << "]\n";
    section = field.section;
    text << fmt::format("{} = {:.4g}\n", field.key, profile.*field.value);
  }
  return text.str();
}

}  // namespace warplab::sim
