// The main() of a lab on a real GPU. At the grader's request it copies the buffers of a case to and
// from the card, calls the lab, and times the call. The grader judges the outputs, so the expected
// ones are never in this process.
#include <algorithm>
#include <optional>
#include <vector>

#include <warplab/gpu.hpp>

#include "grader_link.hpp"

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

  template <typename Work>
  Reply time(Work work) {
    // The card may have slowed its clocks while the grader was judging the last call.
    for (int pass = 0; pass < kWarmUpPasses; ++pass) flush_l2();
    check(gpuDeviceSynchronize());

    // The work is queued while the last pass still runs, so the card never waits for the host.
    before_.record();
    flush_l2();
    start_.record();
    work();
    stop_.record();

    // `start_` and `stop_` miss any work in a stream that does not synchronise with the default
    // one. `before_` and `idle_` enclose that work too, since the whole card is idle at both.
    check(gpuGetLastError());
    check(gpuDeviceSynchronize());
    idle_.record();

    Reply reply{};
    reply.whole_seconds = idle_.seconds_since(before_);
    reply.work_seconds = stop_.seconds_since(start_);
    return reply;
  }

  Reply time_copy() {
    if (!copy_) copy_.emplace(bytes_);
    Reply reply = time([&] {
      check(gpuMemcpyAsync(copy_->get(), zeros_.get(), bytes_, gpuMemcpyDeviceToDevice, nullptr));
    });
    reply.bytes_moved = 2 * bytes_;
    return reply;
  }

 private:
  static constexpr int kWarmUpPasses = 20;

  void flush_l2() { evict<<<blocks_, kBlockSize>>>(zeros_.get<int4>(), bytes_ / sizeof(int4)); }

  int blocks_;
  size_t bytes_;
  DeviceMemory zeros_;
  std::optional<DeviceMemory> copy_;
  Event before_, start_, stop_, idle_;
};

// The buffers of one case: on the card, and in the memory file that the grader shares. The lab gets
// a host buffer as a copy in ordinary memory, which is not pinned.
class CaseBuffers {
 public:
  CaseBuffers(const Request& request, int file, int blocks)
      : case_(request), host_(map_file(file, request.file_bytes)), blocks_(blocks) {
    for (int i = 0; i < kMaxBuffers; ++i) {
      const BufferLayout& place = case_.buffers[i];
      device_[i].emplace(words_in(place) * sizeof(unsigned));
      originals_[i].emplace(place.role == Role::kInOut ? place.bytes : 0);
    }
    // Pinned memory moves several times faster, but pinning may fail, and is not needed.
    pinned_ = WARPLAB_RUNTIME(HostRegister)(host_, case_.file_bytes, 0) == gpuSuccess;
    (void)gpuGetLastError();
  }
  CaseBuffers(const CaseBuffers&) = delete;
  CaseBuffers& operator=(const CaseBuffers&) = delete;
  ~CaseBuffers() {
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
  bool pinned_ = false;
  std::optional<DeviceMemory> device_[kMaxBuffers];
  std::optional<DeviceMemory> originals_[kMaxBuffers];  // of the in-out buffers
  std::vector<char> pageable_[kMaxBuffers];             // the host buffers
};

Reply timed_call(Stopwatch& stopwatch, CaseBuffers& buffers) {
  buffers.reset();
  const Call call = buffers.call();
  return stopwatch.time([&] { call_lab(call); });
}

void serve() {
  const gpuDeviceProp card = card_properties();
  Stopwatch stopwatch(card);
  std::optional<CaseBuffers> buffers;
  send(Reply{});

  Request request;
  int file = -1;
  while (receive(request, file)) {
    Reply reply{};
    switch (request.verb) {
      case Verb::kPrepare:
        buffers.emplace(request, file, full_grid(card));
        break;
      case Verb::kCheckedCall:
        buffers->upload();
        reply = timed_call(stopwatch, *buffers);
        buffers->download();
        break;
      case Verb::kRepeatedCall:
        reply = timed_call(stopwatch, *buffers);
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
