// A student's process and the simulated device that serves it.
#pragma once

#include "base/sandbox/process.hpp"
#include "simulator/host/server.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

enum class Code : uint8_t { kAsWritten, kOptimised, kNone };

struct SessionSetup {
  int warp_size = 32;
  Code code = Code::kAsWritten;  // which build runs for its results, under the checkers
  bool measures = false;         // work out the cost of the optimised code
  bool has_one_multiprocessor = false;
  // A lab's buffers then stay in place from one call to the next. But from the third of a row of
  // calls with the same sizes, each buffer in turn moves alone.
  bool reuses_addresses = false;
  sim::DeviceSetup device = {};  // the session fills in its programs and its locator
  Command command = {};          // the session fills in the executable and its role
};

// The device code cannot be loaded, so no process was started.
struct LoadFailure {
  Finding finding;
};

class Session {
 public:
  // `build` must outlive the session. Throws LoadFailure or Fault.
  Session(const SimulatorBuild& build, SessionSetup setup);

  sim::Device& device() { return *device_; }
  sim::Server& server() { return *server_; }

  std::set<SourceLine> lines_reached() const { return device_->coverage().lines(*checked_); }

  void renew_output_limit() { process_->renew_output_limit(); }

  struct Ending {
    Outcome outcome;
    std::vector<Finding> findings;
  };

  // Ends the process, given how serving it last paused. A process that has exited counts as a
  // finding only if `exit_is_early`.
  Ending finish(sim::Server::Pause pause, bool exit_is_early);

 private:
  class ProcessChannel;

  ProcessLimits limits_;
  std::unique_ptr<sim::Program> checked_;
  std::unique_ptr<sim::Program> optimised_;
  std::unique_ptr<sim::Device> device_;
  std::unique_ptr<Process> process_;
  std::unique_ptr<sim::Channel> channel_;
  std::unique_ptr<sim::Server> server_;
};

}  // namespace warplab
