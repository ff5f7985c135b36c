// The grader's end of a lab program that runs on a GPU (common/harness/gpu_main.cu).
#pragma once

#include "base/sandbox/process.hpp"
#include "course/case_data.hpp"
#include "harness/gpu_protocol.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

// The program, or the answer's host code, reported an error or ended.
// Whose fault that is depends on whose program it is.
struct HarnessFailure : std::exception {
  HarnessFailure(Finding what_happened, bool by_runtime)
      : finding(std::move(what_happened)), reported_by_runtime(by_runtime) {}

  Finding finding;
  bool reported_by_runtime;
};

// Each request throws HarnessFailure if the program fails.
class HarnessProcess {
 public:
  // Returns at once, so that the program starts the card while the grader does other work.
  HarnessProcess(const GpuProgram& program, const ProcessLimits& limits);

  // Starts a new case.
  void prepare(const CaseData& data);

  // Calls the lab on the inputs of `data`, which must be of the prepared case. A wrong result
  // counts as a failure.
  gpu_protocol::Reply checked_call(const CaseData& data);

  // Sends a request that has no arguments.
  gpu_protocol::Reply ask(gpu_protocol::Verb verb);

 private:
  gpu_protocol::Reply exchange(const gpu_protocol::Request& request, int file);
  gpu_protocol::Reply await_reply();

  ProcessLimits limits_;
  ScratchFolder folder_;
  Process process_;
  ScratchFolder answer_folder_;
  std::optional<Process> answer_;  // with CUDA: its host code, confined and without the card
  bool ready_ = false;
  Pages memory_;
  std::vector<std::span<std::byte>> buffers_;
};

}  // namespace warplab
