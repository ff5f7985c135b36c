#include "runtime/capture.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <thread>

#include "runtime/streams.hpp"

namespace warplab::runtime {
namespace {

// For each branch, how much of its work comes before some point.
using Progress = std::map<size_t, size_t>;

struct Capture {
  cudaStreamCaptureMode mode;
  std::thread::id thread = std::this_thread::get_id();
  Graph graph = {};
  std::vector<Progress> of_marks = {};
  bool is_valid = true;
};

struct Branch {
  std::shared_ptr<Capture> capture;
  size_t number;
  bool is_blocking;
  Progress progress = {};
};

struct CapturedEvent {
  std::weak_ptr<Capture> capture;  // expires when the capture ends
  size_t number;
};

struct State {
  std::mutex mutex;
  std::map<uint64_t, Branch> branches;  // by stream
  // An event is in at most one of these two, according to where it was last recorded.
  std::map<cudaEvent_t, CapturedEvent> captured_events;
  std::set<cudaEvent_t> recorded_outside;
};

// Never destroyed, since a program's own destructors call the runtime.
State& state() {
  static auto* state = new State;
  return *state;
}

Branch* branch_of(uint64_t stream) {
  const auto found = state().branches.find(stream);
  return found != state().branches.end() ? &found->second : nullptr;
}

cudaError_t misuse(cudaError_t error) {
  report_misuse(protocol::Misuse::kOfCapture, error,
                std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error));
  return set_last_error(error);
}

// Spoils each capture that has a branch for which `forbids` holds.
template <typename Forbids>
cudaError_t spoil_if(cudaError_t error, Forbids forbids) {
  bool is_forbidden = false;
  for (const auto& [stream, branch] : state().branches) {
    if (!forbids(branch)) continue;
    branch.capture->is_valid = false;
    is_forbidden = true;
  }
  return is_forbidden ? misuse(error) : cudaSuccess;
}

cudaError_t spoil(Capture& capture, cudaError_t error) {
  capture.is_valid = false;
  return misuse(error);
}

bool is_legacy(uint64_t stream) {
  return stream == protocol::kLegacyStream || stream == protocol::kNoStream;
}

// The legacy stream would have to wait for work that has only been recorded.
cudaError_t check_legacy(uint64_t stream) {
  return spoil_if(cudaErrorStreamCaptureImplicit,
                  [&](const Branch& any) { return is_legacy(stream) && any.is_blocking; });
}

// A capture's mode says which threads may make the calls that CUDA calls unsafe.
cudaError_t check_unsafe() {
  return spoil_if(cudaErrorStreamCaptureUnsupported, [](const Branch& any) {
    const Capture& capture = *any.capture;
    return capture.mode == cudaStreamCaptureModeGlobal ||
           (capture.mode == cudaStreamCaptureModeThreadLocal &&
            capture.thread == std::this_thread::get_id());
  });
}

// The mistake that spoilt a capture has been reported, so what follows from it is not.
cudaError_t add_step(const Branch& branch, Graph::Step step) {
  if (!branch.capture->is_valid) return set_last_error(cudaErrorStreamCaptureInvalidated);
  branch.capture->graph.steps.push_back(std::move(step));
  return cudaSuccess;
}

cudaError_t add_branch(uint64_t stream, const std::shared_ptr<Capture>& capture, size_t number) {
  unsigned flags = 0;
  const cudaError_t status = call_for_result(&flags, Verb::kDescribeStream, {stream, 0});
  if (status == cudaSuccess)
    state().branches[stream] = {capture, number, flags != cudaStreamNonBlocking};
  return status;
}

// An event that was recorded in a capture stands for nothing outside it.
cudaError_t check_event(cudaEvent_t event, bool spoils) {
  const auto mark = state().captured_events.find(event);
  if (mark == state().captured_events.end()) return cudaSuccess;
  const std::shared_ptr<Capture> capture = mark->second.capture.lock();
  if (!capture) return misuse(cudaErrorInvalidValue);
  return spoils ? spoil(*capture, cudaErrorCapturedEvent) : misuse(cudaErrorCapturedEvent);
}

// A stream that waits for a captured event becomes a branch of that capture.
cudaError_t await_mark(const std::shared_ptr<Capture>& capture, size_t mark, uint64_t stream) {
  if (is_legacy(stream)) return spoil(*capture, cudaErrorStreamCaptureImplicit);
  if (branch_of(stream) == nullptr) {
    if (const cudaError_t error = add_branch(stream, capture, capture->graph.branches++))
      return error;
  }
  Branch& branch = *branch_of(stream);
  if (branch.capture != capture) {
    branch.capture->is_valid = false;
    return spoil(*capture, cudaErrorStreamCaptureMerge);
  }
  for (const auto& [other, done] : capture->of_marks[mark])
    branch.progress[other] = std::max(branch.progress[other], done);
  return add_step(branch, {Graph::Step::kAwaitMark, branch.number, mark});
}

}  // namespace

cudaError_t submit(uint64_t stream, const Work& work) {
  {
    const std::lock_guard lock(state().mutex);
    if (Branch* branch = branch_of(stream)) {
      ++branch->progress[branch->number];
      return add_step(*branch, {Graph::Step::kWork, branch->number, 0, work});
    }
    if (const cudaError_t error = check_legacy(stream)) return error;
  }
  // A trace has room for only a few frames, which the work's own would use up.
  const protocol::Trace trace = capture_trace();
  const CalledAt place(trace);
  return work(stream);
}

cudaError_t submit_record(cudaEvent_t event, uint64_t stream) {
  const std::lock_guard lock(state().mutex);
  if (const Branch* branch = branch_of(stream)) {
    const size_t mark = branch->capture->graph.marks++;
    branch->capture->of_marks.push_back(branch->progress);
    state().captured_events[event] = {branch->capture, mark};
    state().recorded_outside.erase(event);
    return add_step(*branch, {Graph::Step::kSetMark, branch->number, mark});
  }
  if (const cudaError_t error = check_legacy(stream)) return error;
  state().captured_events.erase(event);
  state().recorded_outside.insert(event);
  return RemoteCall(Verb::kRecordEvent, {as_integer(event), stream}).status();
}

cudaError_t submit_wait(cudaEvent_t event, uint64_t stream) {
  const std::lock_guard lock(state().mutex);
  if (const auto mark = state().captured_events.find(event);
      mark != state().captured_events.end()) {
    const std::shared_ptr<Capture> capture = mark->second.capture.lock();
    return capture ? await_mark(capture, mark->second.number, stream)
                   : misuse(cudaErrorInvalidValue);
  }
  if (const Branch* branch = branch_of(stream))
    return state().recorded_outside.contains(event)
               ? spoil(*branch->capture, cudaErrorStreamCaptureIsolation)
               : cudaSuccess;
  if (const cudaError_t error = check_legacy(stream)) return error;
  return RemoteCall(Verb::kStreamWait, {stream, as_integer(event)}).status();
}

void forget_event(cudaEvent_t event) {
  const std::lock_guard lock(state().mutex);
  state().captured_events.erase(event);
  state().recorded_outside.erase(event);
}

bool is_captured(uint64_t stream) {
  const std::lock_guard lock(state().mutex);
  return branch_of(stream) != nullptr;
}

cudaError_t check_outside_capture(uint64_t stream) {
  const std::lock_guard lock(state().mutex);
  const Branch* branch = branch_of(stream);
  return branch != nullptr ? spoil(*branch->capture, cudaErrorStreamCaptureUnsupported)
                           : check_legacy(stream);
}

cudaError_t check_wait_for_stream(uint64_t stream) {
  const cudaError_t status = check_outside_capture(stream);
  return status == cudaSuccess ? check_allocation() : status;
}

cudaError_t check_wait_for_event(cudaEvent_t event) {
  const std::lock_guard lock(state().mutex);
  const cudaError_t status = check_event(event, true);
  return status == cudaSuccess ? check_unsafe() : status;
}

cudaError_t check_wait_for_device() {
  const std::lock_guard lock(state().mutex);
  return spoil_if(cudaErrorStreamCaptureUnsupported, [](const Branch&) { return true; });
}

cudaError_t check_time_of(cudaEvent_t event) {
  const std::lock_guard lock(state().mutex);
  return check_event(event, false);
}

cudaError_t check_allocation() {
  const std::lock_guard lock(state().mutex);
  return check_unsafe();
}

}  // namespace warplab::runtime

using namespace warplab::runtime;

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const uint64_t handle = handle_of(stream);
  const std::lock_guard lock(state().mutex);
  if (is_legacy(handle)) return misuse(cudaErrorStreamCaptureUnsupported);
  if (branch_of(handle) != nullptr) return misuse(cudaErrorIllegalState);
  return add_branch(handle, std::make_shared<Capture>(Capture{mode}), 0);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  const uint64_t handle = handle_of(stream);
  const std::lock_guard lock(state().mutex);
  const Branch* branch = branch_of(handle);
  return store_result(status, branch == nullptr           ? cudaStreamCaptureStatusNone
                              : branch->capture->is_valid ? cudaStreamCaptureStatusActive
                                                          : cudaStreamCaptureStatusInvalidated);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const uint64_t handle = handle_of(stream);
  const std::lock_guard lock(state().mutex);
  if (graph != nullptr) *graph = nullptr;
  if (branch_of(handle) == nullptr) return misuse(cudaErrorIllegalState);
  Branch first = *branch_of(handle);
  Capture& capture = *first.capture;
  if (first.number != 0) return spoil(capture, cudaErrorStreamCaptureUnmatched);

  bool is_joined = true;
  std::erase_if(state().branches, [&](const auto& entry) {
    const Branch& branch = entry.second;
    if (branch.capture != first.capture) return false;
    const auto own = branch.progress.find(branch.number);
    is_joined &= own == branch.progress.end() || first.progress[branch.number] == own->second;
    return true;
  });
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id())
    return misuse(cudaErrorStreamCaptureWrongThread);
  if (!capture.is_valid) return set_last_error(cudaErrorStreamCaptureInvalidated);
  if (!is_joined) return misuse(cudaErrorStreamCaptureUnjoined);
  if (graph != nullptr) *graph = reinterpret_cast<cudaGraph_t>(new Graph(std::move(capture.graph)));
  return cudaSuccess;
}
}
