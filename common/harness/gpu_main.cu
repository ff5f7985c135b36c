// The main() of a lab on a real GPU. At the grader's request it copies the buffers of a case to and
// from the card, calls the lab, and times the call. The grader judges the outputs, so the expected
// ones are never in this process.
//
// With CUDA, none of the answer's host code is in this process either: see relay/relay.hpp. With
// HIP, the answer is linked in.
#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include <warplab/gpu.hpp>

#include "grader_link.hpp"

#ifdef WARPLAB_HIP
#include "linked_answer.hpp"
using Answer = warplab::LinkedAnswer;
#else
#include "relay/address_window.hpp"
#include "relay/relay.hpp"
using Answer = warplab::relay::Relay;
#endif

namespace warplab {
namespace {

using namespace gpu_protocol;

constexpr int kBlockSize = 256;

void check(gpuError_t status) {
  if (status != gpuSuccess) fail(gpuGetErrorString(status));
}

__global__ void fill(unsigned* words, size_t count, unsigned value) {
  const size_t stride = gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    words[i] = value;
  }
}

// Reads all of `zeros`, which pushes everything else out of the L2 cache. Reading, unlike writing,
// leaves no dirty lines for the next kernel to pay for.
__global__ void evict(int4* zeros, size_t count) {
  const size_t stride = gridDim.x * blockDim.x;
  int sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    sum += zeros[i].x;
  }
  if (sum != 0) zeros[0].y = sum;  // never happens, but the compiler cannot know
}

// Owns an allocation of device memory. The pointer is null if the size is 0.
class DeviceMemory {
 public:
  explicit DeviceMemory(size_t bytes) {
    if (bytes > 0) check(gpuMalloc(&pointer_, bytes));
  }
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() { (void)gpuFree(pointer_); }

  template <typename T = void>
  T* get() const {
    return static_cast<T*>(pointer_);
  }

 private:
  void* pointer_ = nullptr;
};

// Owns an event, which records the time at which the card reaches it in the default stream.
class Event {
 public:
  Event() { check(gpuEventCreate(&event_)); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { (void)gpuEventDestroy(event_); }

  void record() { check(gpuEventRecord(event_, nullptr)); }

  double seconds_since(const Event& earlier) const {
    float milliseconds = 0;
    check(gpuEventSynchronize(event_));
    check(gpuEventElapsedTime(&milliseconds, earlier.event_, event_));
    return milliseconds * 1e-3;
  }

 private:
  gpuEvent_t event_ = nullptr;
};

gpuDeviceProp card_properties() {
  int device = 0;
  gpuDeviceProp card;
  check(gpuGetDevice(&device));
  check(gpuGetDeviceProperties(&card, device));
  return card;
}

// Returns as many blocks as the card can run at once.
int full_grid(const gpuDeviceProp& card) {
  return card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / kBlockSize);
}

// Times work with the card's clocks at full speed and its L2 cache flushed.
class Stopwatch {
 public:
  explicit Stopwatch(const gpuDeviceProp& card)
      : blocks_(full_grid(card)),
        bytes_(std::max(size_t{256} << 20, size_t{4} * card.l2CacheSize)),
        zeros_(bytes_) {
    check(gpuMemset(zeros_.get(), 0, bytes_));
  }

  void start() {
    // The card may have slowed its clocks while the grader was judging the last call.
    for (int pass = 0; pass < kWarmUpPasses; ++pass) flush_l2();
    check(gpuDeviceSynchronize());

    // The work is queued while the last pass still runs, so the card never waits for the host.
    last_idle_ = Clock::now();
    flush_l2();
    start_.record();
  }

  // The host's clock checks the two events. It sees all streams, and no kernel can write to it.
  Reply stop(double excused_seconds) {
    stop_.record();
    check(gpuGetLastError());
    check(gpuDeviceSynchronize());
    const double whole = std::chrono::duration<double>(Clock::now() - last_idle_).count();

    Reply reply{};
    reply.whole_seconds = whole - excused_seconds;
    reply.work_seconds = std::max(0.0, stop_.seconds_since(start_) - excused_seconds);
    return reply;
  }

  Reply time_copy() {
    if (!copy_) copy_.emplace(bytes_);
    start();
    check(gpuMemcpyAsync(copy_->get(), zeros_.get(), bytes_, gpuMemcpyDeviceToDevice, nullptr));
    Reply reply = stop(0);
    reply.bytes_moved = 2 * bytes_;
    return reply;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int kWarmUpPasses = 20;

  void flush_l2() { evict<<<blocks_, kBlockSize>>>(zeros_.get<int4>(), bytes_ / sizeof(int4)); }

  int blocks_;
  size_t bytes_;
  DeviceMemory zeros_;
  std::optional<DeviceMemory> copy_;
  Event start_, stop_;
  Clock::time_point last_idle_;
};

// The buffers of one case: on the card, and in the memory file that the grader shares. The lab gets
// a host buffer as a copy in ordinary memory, which is not pinned.
class CaseBuffers {
 public:
  CaseBuffers(const Request& request, int file, int blocks, Answer& answer)
      : case_(request),
        host_(map_file(file, request.file_bytes)),
        blocks_(blocks),
        answer_(answer) {
    for (int i = 0; i < kMaxBuffers; ++i) {
      const BufferLayout& place = case_.buffers[i];
      device_[i].emplace(words_in(place) * sizeof(unsigned));
      if (case_.call.host_bytes[i] == 0) answer_.share(device_[i]->get(), place.bytes);
      originals_[i].emplace(place.role == Role::kInOut ? place.bytes : 0);
    }
    // Pinned memory moves several times faster, but pinning may fail, and is not needed.
    pinned_ = WARPLAB_RUNTIME(HostRegister)(host_, case_.file_bytes, 0) == gpuSuccess;
    (void)gpuGetLastError();
  }
  CaseBuffers(const CaseBuffers&) = delete;
  CaseBuffers& operator=(const CaseBuffers&) = delete;
  ~CaseBuffers() {
    for (const std::optional<DeviceMemory>& buffer : device_) answer_.stop_sharing(buffer->get());
    if (pinned_) (void)WARPLAB_RUNTIME(HostUnregister)(host_);
    munmap(host_, case_.file_bytes);
  }

  // Call this after `reset`.
  Call call() {
    Call call = case_.call;
    for (int i = 0; i < kMaxBuffers; ++i) {
      call.buffers[i] = device_[i]->get();
      if (call.host_bytes[i] == 0) continue;
      pageable_[i].resize(call.host_bytes[i]);
      call.buffers[i] = pageable_[i].data();
      check(
          gpuMemcpy(call.buffers[i], device_[i]->get(), call.host_bytes[i], gpuMemcpyDeviceToHost));
    }
    return call;
  }

  void upload() {
    for (int i = 0; i < kMaxBuffers; ++i) {
      const BufferLayout& place = case_.buffers[i];
      if (place.bytes == 0 || (place.role != Role::kInput && place.role != Role::kInOut)) continue;
      void* to = (place.role == Role::kInput ? device_ : originals_)[i]->get();
      check(gpuMemcpy(to, host_ + place.offset, place.bytes, gpuMemcpyHostToDevice));
    }
  }

  void download() {
    for (int i = 0; i < kMaxBuffers; ++i) {
      const BufferLayout& place = case_.buffers[i];
      if (place.bytes == 0 || place.role == Role::kScratch) continue;
      char* to = host_ + place.offset;
      if (pageable_[i].empty()) {
        check(gpuMemcpy(to, device_[i]->get(), place.bytes, gpuMemcpyDeviceToHost));
      } else {
        std::copy(pageable_[i].begin(), pageable_[i].end(), to);
      }
    }
  }

  // Undoes what an earlier call wrote: restores the in-out buffers, and poisons outputs and
  // scratch.
  void reset() {
    for (int i = 0; i < kMaxBuffers; ++i) {
      const BufferLayout& place = case_.buffers[i];
      if (place.bytes == 0 || place.role == Role::kInput) continue;
      if (place.role == Role::kInOut) {
        check(gpuMemcpy(device_[i]->get(), originals_[i]->get(), place.bytes,
                        gpuMemcpyDeviceToDevice));
      } else {
        fill<<<blocks_, kBlockSize>>>(device_[i]->get<unsigned>(), words_in(place),
                                      problem::kPoisonWord);
      }
    }
  }

 private:
  static size_t words_in(const BufferLayout& place) {
    return (place.bytes + sizeof(unsigned) - 1) / sizeof(unsigned);
  }

  Request case_;
  char* host_;
  int blocks_;
  Answer& answer_;
  bool pinned_ = false;
  std::optional<DeviceMemory> device_[kMaxBuffers];
  std::optional<DeviceMemory> originals_[kMaxBuffers];  // of the in-out buffers
  std::vector<char> pageable_[kMaxBuffers];             // the host buffers
};

Reply timed_call(Answer& answer, Stopwatch& stopwatch, CaseBuffers& buffers) {
  buffers.reset();
  const Call call = buffers.call();
  const Reply reply = stopwatch.stop(answer.call(call, [&] { stopwatch.start(); }));
  answer.finish(call);
  return reply;
}

void serve() {
#ifndef WARPLAB_HIP
  relay::keep_new_addresses_in_window();
#endif
  const gpuDeviceProp card = card_properties();
  Stopwatch stopwatch(card);
  std::optional<Answer> answer;
  std::optional<CaseBuffers> buffers;
  send(Reply{});

  Request request;
  int file = -1;
  while (receive(request, file)) {
    Reply reply{};
    switch (request.verb) {
      case Verb::kAttach:
        answer.emplace(file);
        break;
      case Verb::kPrepare:
        buffers.emplace(request, file, full_grid(card), *answer);
        break;
      case Verb::kCheckedCall:
        buffers->upload();
        reply = timed_call(*answer, stopwatch, *buffers);
        buffers->download();
        break;
      case Verb::kRepeatedCall:
        reply = timed_call(*answer, stopwatch, *buffers);
        break;
      case Verb::kCopy:
        reply = stopwatch.time_copy();
        break;
    }
    send(reply);
  }
}

}  // namespace
}  // namespace warplab

int main() { warplab::serve(); }
