// Calls a lab's code on the simulator. The buffers are the grader's: the student's process never
// sees what is in them unless it copies them, and cannot change them but through the device.
#pragma once

#include "course/cases.hpp"
#include "run/session.hpp"

namespace warplab {

// What one lab's code may use. The simulator's own limits are counts; these times are a backstop.
constexpr ProcessLimits kLabProcessLimits{.cpu_seconds = 5,
                                          .waiting_seconds = 30,
                                          .memory_bytes = uint64_t{2} << 30,
                                          .output_bytes = 1 << 20,
                                          .file_bytes = 1 << 20};
constexpr sim::Limits kCaseLimits{.instructions_between_blocks = UINT64_MAX,
                                  .device_bytes = 256 << 20,
                                  .bookkeeping_bytes = uint64_t{2} << 30,
                                  .output_bytes = 1 << 20};
constexpr sim::Limits kFullSizeLimits{.instructions_between_blocks = UINT64_MAX,
                                      .device_bytes = uint64_t{1} << 30,
                                      .bookkeeping_bytes = uint64_t{1} << 30,
                                      .output_bytes = 1 << 20};

class LabSession {
 public:
  // Throws Unloadable or Fault.
  LabSession(const SimulatorBuild& build, const Reference& reference, SessionSetup setup);

  // False once the process has ended or been stopped: no more calls can be made.
  bool is_alive() const { return pause_ == sim::Server::kWaitsForCaller; }

  // Yields a finding if the call completes with a wrong result.
  std::optional<Finding> call_and_judge(const Case& test, uint64_t seed, uint64_t instructions);

  // For a run that is sampled or skipped. The inputs repeat, so they take almost no memory.
  void call_unjudged(const Case& test, uint64_t instructions);

  sim::Device& device() { return session_.device(); }
  Session::Ending finish() { return session_.finish(pause_, true); }

 private:
  sim::Region& add_buffer(const Buffer& buffer, sim::Pages contents);
  void call(const Case& test, const std::vector<sim::Region*>& regions, uint64_t instructions);
  void release(const std::vector<sim::Region*>& regions);

  const Reference& reference_;
  ScratchFolder folder_;
  Session session_;
  sim::Server::Pause pause_;
};

}  // namespace warplab
