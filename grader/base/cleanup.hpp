// Clean-up actions that run whether the grader ends normally or is interrupted.
#pragma once

#include <cstdint>
#include <functional>

namespace warplab {

// Runs its action once: when it is destroyed, or earlier if the grader is interrupted.
class Cleanup {
 public:
  // Processes go first, so that none writes to a folder that is being removed.
  enum Phase : uint8_t { kProcesses, kFolders };

  Cleanup(Phase phase, std::function<void()> action);
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup();

  // Runs every pending action, after which the caller must end the program. From then on, a thread
  // that makes or destroys a Cleanup blocks for ever, so that it cannot report a killed child as a
  // crash.
  static void run_all_before_exit();

 private:
  Phase phase_;
  std::function<void()> action_;
};

}  // namespace warplab
