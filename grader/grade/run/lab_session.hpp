// Calls a lab's code on the simulator. The buffers are the grader's. The student's process is sent
// a copy of those that the lab keeps on the host, and reaches the others only through the device.
#pragma once

#include "course/case_data.hpp"
#include "grade/run/session.hpp"

namespace warplab {

class LabSession {
 public:
  // The process gets room for host buffers of `host_bytes`. Throws LoadFailure or Fault.
  LabSession(const SimulatorBuild& build, SessionSetup setup, uint64_t host_bytes);

  // False once the process has ended or been stopped: no more calls can be made.
  bool is_alive() const { return pause_ == sim::Server::kWaitsForCaller; }

  // Whether the calls so far have used up much of what is never given back: memory that they did
  // not free, addresses, streams and events. An answer must not fail for the number of its calls.
  bool is_low_on_resources();

  void call(const CaseData& data, uint64_t instructions);

  // Returns the wrong result, if the call completes with one.
  std::optional<WrongResult> call_and_judge(const CaseData& data, uint64_t instructions);

  sim::Device& device() { return session_.device(); }
  std::set<SourceLine> lines_reached() { return session_.lines_reached(); }
  Session::Ending finish() { return session_.finish(pause_, true); }

 private:
  bool reuses_addresses_;
  size_t calls_alike_ = 0;  // how many calls in a row have had the sizes of the one before
  std::vector<sim::Region*> last_regions_;  // which are freed
  ScratchFolder folder_;
  Session session_;
  sim::Server::Pause pause_;
  uint64_t free_at_start_;
};

}  // namespace warplab
