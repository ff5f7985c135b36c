#include "base/cleanup.hpp"

#include <mutex>
#include <vector>

namespace warplab {
namespace {

struct Pending {
  std::mutex mutex;
  std::vector<const Cleanup*> cleanups;
};

// Signals belong to the whole process, so this list must too. It is never destroyed: an interrupt
// may arrive while the program exits.
Pending& pending() {
  static auto* const list = new Pending;
  return *list;
}

}  // namespace

Cleanup::Cleanup(Phase phase, std::function<void()> action)
    : phase_(phase), action_(std::move(action)) {
  const std::lock_guard lock(pending().mutex);
  pending().cleanups.push_back(this);
}

Cleanup::~Cleanup() {
  const std::lock_guard lock(pending().mutex);
  action_();
  std::erase(pending().cleanups, this);
}

void Cleanup::run_all_before_exit() {
  pending().mutex.lock();
  for (const Phase phase : {kProcesses, kFolders}) {
    for (const Cleanup* cleanup : pending().cleanups) {
      if (cleanup->phase_ == phase) cleanup->action_();
    }
  }
}

}  // namespace warplab
