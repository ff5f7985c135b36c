#include "simulator/device/launch_cache.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kMaxStoredBytes = 256 << 20;
// A launch is cached only if it runs at least one instruction per this many bytes of live memory.
// Hashing and copying then take a small part of its time.
constexpr uint64_t kHashedBytesPerInstruction = 8;
constexpr uint64_t kBytesPerRegion = 64;  // in a State
constexpr uint64_t kMinInstructions = 100'000;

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
    // The host can write other kinds of memory unseen, so their hashes are always recomputed.
    if (region->origin != Region::kDeviceAllocation || !hashes_.contains(region.get()))
      hashes_[region.get()] = std::hash<std::string_view>()(contents_of(*region));
    state[region.get()] = hashes_[region.get()];
  }
  return state;
}

void LaunchCache::record(const Key& key, const State& before, uint64_t instructions) {
  State changed = state();
  uint64_t bytes = changed.size() * kBytesPerRegion;
  std::erase_if(changed, [&](const auto& now) { return before.at(now.first) == now.second; });
  for (const auto& [region, hash] : changed) bytes += region->size;
  if (bytes > kMaxStoredBytes) return;
  stored_bytes_ += bytes;
  if (stored_bytes_ > kMaxStoredBytes) {
    effects_.clear();
    stored_bytes_ = bytes;
  }
  Effects& effects = effects_[{key, before}] = {instructions};
  for (const auto& [region, hash] : changed)
    effects.changes.push_back({region, std::string(contents_of(*region)), hash});
}

uint64_t LaunchCache::run_or_replay(const Launch& launch, const Region& parameters,
                                    const Run& run) {
  const Key key{launch.kernel,
                {launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y,
                 launch.block.z, launch.dynamic_shared_bytes},
                std::string(contents_of(parameters))};
  std::optional<State> before;
  if (cacheable_launches_.contains(key)) before = state();
  if (const auto known = before ? effects_.find({key, *before}) : effects_.end();
      known != effects_.end()) {
    for (const auto& [region, contents, hash] : known->second.changes) {
      contents.copy(region->bytes.as<char>(), contents.size());
      hashes_[region] = hash;
    }
    return known->second.instructions;
  }

  hashes_.clear();
  const uint64_t instructions = run().value_or(0);
  if (instructions < kMinInstructions || instructions * kHashedBytesPerInstruction < live_bytes())
    cacheable_launches_.erase(key);
  else if (before)
    record(key, *before, instructions);
  else
    cacheable_launches_.insert(key);
  return 0;
}

}  // namespace warplab::sim
