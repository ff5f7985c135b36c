// The asynchronous copies (cp.async) that a block's threads have started and not yet waited for.
//
// The executor carries out a copy at once, but the race detector lets it last until it is waited
// for. At its start it is checked like any access of its thread. While it is in flight, every
// conflicting access races with it, even one by the same thread.
#pragma once

#include <deque>

#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {

class AsyncCopies {
 public:
  using ShadowOf = std::function<ShadowMemory&(const Region&)>;

  AsyncCopies(const Block& block, HappensBefore& order, MemoryAccount& account, ShadowOf shadow_of)
      : block_(block), happens_before_(order), shadow_of_(std::move(shadow_of)), charge_(account) {}

  // Call this twice for each copy: with its load, and then with its store.
  void start(const Access& access);

  // Handles a commit, a wait or an mbarrier operation from Observer::on_signal.
  void signal(const Step& step, const Instruction& effect);

  void finish_all();

 private:
  // An entry in a thread's queue. Copies complete in the order in which they were started.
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
  HappensBefore& happens_before_;
  ShadowOf shadow_of_;
  Charge charge_;
  std::unordered_map<uint32_t, std::deque<Entry>> by_thread_;
  // By mbarrier and phase, the threads whose copies arrive there when they complete.
  std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>> arrivers_;
};

}  // namespace warplab::sim
