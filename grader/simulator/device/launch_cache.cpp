#include "simulator/device/launch_cache.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kMostStoredBytes = 256 << 20;
// Hashing and copying this much takes a small part of an instruction's time.
constexpr uint64_t kBytesPerInstruction = 8;
constexpr uint64_t kFewestInstructions = 100'000;

std::string_view contents_of(const Region& region) {
  return {region.bytes.as<char>(), region.size};
}

}  // namespace

uint64_t LaunchCache::live_bytes() const {
  uint64_t bytes = 0;
  for (const auto& region : memory_.regions()) bytes += region->freed ? 0 : region->size;
  return bytes;
}

LaunchCache::State LaunchCache::state() {
  State state;
  for (const auto& region : memory_.regions()) {
    if (region->freed) continue;
    // The host writes other memory without telling.
    if (region->origin != Region::kDeviceAllocation || !hashes_.contains(region.get()))
      hashes_[region.get()] = std::hash<std::string_view>()(contents_of(*region));
    state[region.get()] = hashes_[region.get()];
  }
  return state;
}

void LaunchCache::record(Entry& entry, State before) {
  entry = {.instructions = entry.instructions, .after = state()};
  uint64_t bytes = 0;
  for (const auto& [region, hash] : entry.after) bytes += hash != before[region] ? region->size : 0;
  if (bytes > kMostStoredBytes) return;
  if ((stored_bytes_ += bytes) > kMostStoredBytes) {
    for (auto& [key, other] : entries_) {
      other.before.reset();
      other.changes.clear();
    }
    stored_bytes_ = bytes;
  }
  for (const auto& [region, hash] : entry.after) {
    if (hash != before[region]) entry.changes[region] = contents_of(*region);
  }
  entry.before = std::move(before);
}

uint64_t LaunchCache::run_or_replay(const Launch& launch, const Region& parameters,
                                    const Run& run) {
  const Key key{launch.kernel,
                {launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y,
                 launch.block.z, launch.dynamic_shared_bytes},
                std::string(contents_of(parameters))};
  const auto known = entries_.find(key);
  std::optional<State> before;
  if (known != entries_.end()) before = state();
  if (before && known->second.before == before) {
    const Entry& entry = known->second;
    for (const auto& [region, contents] : entry.changes) {
      contents.copy(region->bytes.as<char>(), contents.size());
      hashes_[region] = entry.after.at(region);
    }
    return entry.instructions;
  }

  hashes_.clear();
  const uint64_t instructions = run().value_or(0);
  if (instructions < kFewestInstructions || instructions * kBytesPerInstruction < live_bytes()) {
    entries_.erase(key);
    return 0;
  }
  Entry& entry = entries_[key];
  entry.instructions = instructions;
  if (before) record(entry, std::move(*before));
  return 0;
}

}  // namespace warplab::sim
