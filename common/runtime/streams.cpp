#include "runtime/streams.hpp"

#include <algorithm>
#include <utility>

#include "runtime/callbacks.hpp"

using namespace warplab::runtime;
using warplab::protocol::kLegacyStream;

namespace {

// Priorities are kept, but they order nothing. The range is an H100's.
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

// Apart from its owner, since a program's own destructors may use the stream after that has gone.
thread_local uint64_t per_thread_stream = kLegacyStream;

struct PerThreadStreamOwner {
  ~PerThreadStreamOwner() {
    const Conversation call(Verb::kDestroyStream,
                            {std::exchange(per_thread_stream, kLegacyStream)});
  }
};

bool is_legacy(cudaStream_t stream) { return stream == nullptr || stream == cudaStreamLegacy; }

}  // namespace

uint64_t warplab::runtime::handle_of(cudaStream_t stream) {
  if (stream != cudaStreamPerThread) return is_legacy(stream) ? kLegacyStream : number_of(stream);
  if (per_thread_stream == kLegacyStream &&
      ask(&per_thread_stream, Verb::kCreateStream, {0, 0, 1}) == cudaSuccess) {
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
  if (flags > cudaStreamNonBlocking) return fail(cudaErrorInvalidValue);
  priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
  return ask(stream, Verb::kCreateStream, {flags, static_cast<uint64_t>(priority)});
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
  return ask(flags, Verb::kDescribeStream, {handle_of(stream), 0});
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return ask(priority, Verb::kDescribeStream, {handle_of(stream), 1});
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (is_legacy(stream) || stream == cudaStreamPerThread)
    return fail(cudaErrorInvalidResourceHandle);
  return Conversation(Verb::kDestroyStream, {number_of(stream)}).status();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Conversation(Verb::kAwaitStream, {handle_of(stream)}).status();
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return yield_if_not_ready(Conversation(Verb::kQueryStream, {handle_of(stream)}).status());
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return Conversation(Verb::kStreamWait, {handle_of(stream), number_of(event)}).status();
}
}
