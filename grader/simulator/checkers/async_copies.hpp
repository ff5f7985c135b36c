// The asynchronous copies that one block's threads have started, and that nobody has waited for.
//
// The executor makes a copy at once. For the race rule it lasts from its start, where it is checked
// like any access of its thread, until it is waited for. In between it conflicts with everything.
#pragma once

#include <deque>

#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {

class AsyncCopies {
 public:
  using ShadowOf = std::function<ShadowMemory&(const Region&)>;

  AsyncCopies(const Block& block, HappensBefore& order, MemoryAccount& account, ShadowOf shadow_of)
      : block_(block), order_(order), shadow_of_(std::move(shadow_of)), charge_(account) {}

  // For the load, and then the store, that a copy is made of.
  void start(const Access& access);

  // Carries out one of the effects that Observer::on_signal is told of.
  void signal(const Step& step, const Instruction& effect);

  void finish_all();

 private:
  // Each thread's copies end in the order that they were started.
  struct Entry {
    enum Role : uint8_t { kAccess, kEndOfGroup, kArrival };
    Role role;
    const Region* region = nullptr;
    InFlight access = {};
    uint32_t mbarrier = 0;
    uint32_t phase = 0;
  };

  void add(uint32_t thread, const Entry& entry);
  void finish(uint32_t thread, size_t entries);
  void finish_access(uint32_t thread, const Entry& entry);
  void wait_for_groups(uint32_t thread, uint64_t left_pending);
  void finish_phases_before(uint32_t mbarrier, uint32_t phase);

  const Block& block_;
  HappensBefore& order_;
  ShadowOf shadow_of_;
  Charge charge_;
  std::unordered_map<uint32_t, std::deque<Entry>> by_thread_;
  std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>>
      arrivers_;  // by mbarrier and phase
};

}  // namespace warplab::sim
