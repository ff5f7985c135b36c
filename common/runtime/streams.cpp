// Streams and events. The simulator has run all work by the time a call returns, so a query always
// finds it done, and counts as a wait.
#include "runtime/connection.hpp"

using namespace warplab::runtime;

namespace {

template <typename Handle>
cudaError_t create(Handle* handle, Verb verb, const Arguments& arguments) {
  if (handle == nullptr) return fail(cudaErrorInvalidValue);
  uint64_t number = 0;
  const cudaError_t status = ask(&number, verb, arguments);
  *handle = reinterpret_cast<Handle>(number + kFirstHandle);  // NOLINT(performance-no-int-to-ptr)
  return status;
}

uint64_t event_number(cudaEvent_t event) { return number_of(event) - kFirstHandle; }

}  // namespace

extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create(stream, Verb::kCreateStream, {(flags & cudaStreamNonBlocking) == 0 ? 1U : 0U});
}

// There is one priority, as on a card without the feature.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) { return cudaSuccess; }  // it does not wait
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Conversation(Verb::kAwaitStream, {stream_number(stream)}).status();
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return Conversation(Verb::kStreamWait, {stream_number(stream), event_number(event)}).status();
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create(event, Verb::kCreateEvent, {}); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return cudaEventCreate(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t /*event*/) { return cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return Conversation(Verb::kRecordEvent, {event_number(event), stream_number(stream)}).status();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return Conversation(Verb::kAwaitEvent, {event_number(event)}).status();
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  double from = 0;
  double to = 0;
  cudaError_t status = ask(&from, Verb::kAwaitEvent, {event_number(start)});
  if (status == cudaSuccess) status = ask(&to, Verb::kAwaitEvent, {event_number(stop)});
  if (status == cudaSuccess) *milliseconds = static_cast<float>((to - from) / 1e6);
  return status;
}
}
