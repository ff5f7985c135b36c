// Memoises launches. A timing loop makes the same launch on the same data many times. The simulator
// is deterministic, so when only results are wanted it can replay a launch's writes without running
// it.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "simulator/exec/launch.hpp"
#include "simulator/exec/memory.hpp"

namespace warplab::sim {

class LaunchCache {
 public:
  // Runs a launch. It returns the count of instructions if the launch did nothing but change device
  // memory, and otherwise nothing.
  using Run = std::function<std::optional<uint64_t>()>;

  explicit LaunchCache(const DeviceMemory& memory) : memory_(memory) {}

  // Returns the launch's count of instructions if it was replayed, and 0 if it was run.
  uint64_t run_or_replay(const Launch& launch, const Region& parameters, const Run& run);

  void note_write(const Region& region) { hashes_.erase(&region); }

 private:
  using Key = std::tuple<const Kernel*, std::array<uint64_t, 7>, std::string>;
  using State = std::map<Region*, size_t>;  // the hash of each live region

  struct Change {
    Region* region;
    std::string contents;
    size_t hash;
  };

  struct Effects {
    uint64_t instructions;
    std::vector<Change> changes = {};
  };

  uint64_t live_bytes() const;
  State state();
  void record(const Key& key, const State& before, uint64_t instructions);

  const DeviceMemory& memory_;
  std::set<Key> cacheable_launches_;
  std::map<std::pair<Key, State>, Effects> effects_;
  std::map<const Region*, size_t> hashes_;  // only those known to be current
  uint64_t stored_bytes_ = 0;
};

}  // namespace warplab::sim
