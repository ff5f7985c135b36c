#include "runtime/streams.hpp"

#include <algorithm>
#include <utility>

#include "runtime/callbacks.hpp"
#include "runtime/capture.hpp"

using namespace warplab::runtime;
using warplab::protocol::kLegacyStream;

namespace {

// Priorities are stored, but they do not affect the order of work. The range is that of an H100.
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

// This is not a member of PerThreadStreamOwner, since a program's own destructors may use the
// stream after the owner has been destroyed.
thread_local uint64_t per_thread_stream = kLegacyStream;

struct PerThreadStreamOwner {
  ~PerThreadStreamOwner() {
    const RemoteCall call(Verb::kDestroyStream, {std::exchange(per_thread_stream, kLegacyStream)});
  }
};

bool names_legacy_stream(cudaStream_t stream) {
  return stream == nullptr || stream == cudaStreamLegacy;
}

}  // namespace

uint64_t warplab::runtime::handle_of(cudaStream_t stream) {
  if (stream != cudaStreamPerThread)
    return names_legacy_stream(stream) ? kLegacyStream : as_integer(stream);
  if (per_thread_stream == kLegacyStream &&
      call_for_result(&per_thread_stream, Verb::kCreateStream, {0, 0, 1}) == cudaSuccess) {
    thread_local const PerThreadStreamOwner owner;
  }
  return per_thread_stream;
}

cudaError_t warplab::runtime::check_stream(cudaStream_t stream) {
  unsigned flags = 0;
  return cudaStreamGetFlags(stream, &flags);
}

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  if (flags > cudaStreamNonBlocking) return set_last_error(cudaErrorInvalidValue);
  priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
  return call_for_result(stream, Verb::kCreateStream, {flags, static_cast<uint64_t>(priority)});
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = kLeastPriority;
  if (greatest != nullptr) *greatest = kGreatestPriority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call_for_result(flags, Verb::kDescribeStream, {handle_of(stream), 0});
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call_for_result(priority, Verb::kDescribeStream, {handle_of(stream), 1});
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (names_legacy_stream(stream) || stream == cudaStreamPerThread)
    return set_last_error(cudaErrorInvalidResourceHandle);
  return RemoteCall(Verb::kDestroyStream, {as_integer(stream)}).status();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (const cudaError_t error = check_wait_for_stream(handle_of(stream))) return error;
  return RemoteCall(Verb::kAwaitStream, {handle_of(stream)}).status();
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  if (const cudaError_t error = check_wait_for_stream(handle_of(stream))) return error;
  return yield_if_not_ready(RemoteCall(Verb::kQueryStream, {handle_of(stream)}).status());
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (flags != cudaEventWaitExternal) return submit_wait(event, handle_of(stream));
  return submit(handle_of(stream), [=](uint64_t in) { return submit_wait(event, in); });
}
}
