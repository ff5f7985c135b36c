// Calls a lab's code on the simulator. The buffers are the grader's: the student's process never
// sees what is in them unless it copies them, and cannot change them but through the device.
#pragma once

#include "course/case_data.hpp"
#include "grade/run/session.hpp"

namespace warplab {

class LabSession {
 public:
  // Throws LoadFailure or Fault.
  LabSession(const SimulatorBuild& build, SessionSetup setup);

  // False once the process has ended or been stopped: no more calls can be made.
  bool is_alive() const { return pause_ == sim::Server::kWaitsForCaller; }

  // Whether the calls so far have used up much of what is never given back: memory that they did
  // not free, addresses, streams and events. An answer must not fail for the number of its calls.
  bool is_low_on_resources();

  void call(const CaseData& data, uint64_t instructions);

  // Poisons the outputs first. Returns the wrong result, if the call completes with one.
  std::optional<WrongResult> call_and_judge(const CaseData& data, uint64_t instructions);

  sim::Device& device() { return session_.device(); }
  std::set<SourceLine> lines_reached() { return session_.lines_reached(); }
  Session::Ending finish() { return session_.finish(pause_, true); }

 private:
  bool reuses_addresses_;
  std::vector<sim::Region*> last_regions_;  // which are freed
  ScratchFolder folder_;
  Session session_;
  sim::Server::Pause pause_;
  uint64_t free_at_start_;
};

}  // namespace warplab
