// Serves an answer's runtime calls on a real NVIDIA card. The answer's host code runs in another
// process, as it does on the simulator, so it can reach neither the card nor the clock. The
// simulator has already accepted these calls, so a mistake in one simply ends the run.
#pragma once

#include <cuda.h>
#include <sys/mman.h>

#include <cstring>
#include <deque>
#include <fstream>
#include <map>
#include <memory>
#include <string>

#include <warplab/call.hpp>

#include "answer_link.hpp"
#include "work_queue.hpp"

namespace warplab::relay {

class Relay {
 public:
  // Loads the answer's device code from the working directory, and serves its constructors.
  explicit Relay(int socket) : link_(socket) {
    check(cuModuleLoad(&module_, gpu_protocol::kDeviceCodeFile));
    check(cuEventCreate(&meeting_, CU_EVENT_DISABLE_TIMING));
    queue_.begin_call([] {});
    serve_until_return();
    check(cuCtxSynchronize());
  }

  // The answer may copy to and from these bytes.
  void share(const void* start, uint64_t bytes) {
    if (bytes != 0) add_range(reinterpret_cast<CUdeviceptr>(start), {bytes});
  }
  void stop_sharing(const void* start) { ranges_.erase(reinterpret_cast<CUdeviceptr>(start)); }

  // Makes one call of the lab. All its work comes after `start_clock` in the default stream, and
  // before whatever is put there next. Returns the seconds to take off the clock's time.
  double call(const Call& call, const std::function<void()>& start_clock) {
    for (const WorkQueue::Work& work : std::exchange(after_call_, {})) check(work());
    queue_.begin_call([this, start_clock] {
      start_clock();
      for (CUstream stream : side_streams_) order(nullptr, stream);
    });
    link_.reply(0, &call, sizeof call);
    send_host_buffers(call);
    serve_until_return();
    return queue_.excused_seconds();
  }

  // Takes back the call's host buffers, once the clock has stopped.
  void finish(const Call& call) {
    if (last_host_buffer(call) < 0) return;
    link_.reply();
    for (int i = 0; i < kMaxBuffers; ++i) link_.receive(call.buffers[i], call.host_bytes[i]);
    link_.receive_request(request_, payload_);
    if (request_.verb != Verb::kNextCall) reject_message();
  }

 private:
  using Verb = protocol::Verb;

  struct Range {
    uint64_t bytes;
    char* mapping = nullptr;  // of memory that the answer's process maps too
    bool is_allocation = false;
  };

  struct Parameter {
    uint32_t offset;
    uint32_t bytes;
  };

  struct Kernel {
    CUfunction function;
    std::vector<Parameter> parameters;
  };

  // The host sees a __managed__ variable through a copy.
  struct ManagedVariable {
    CUdeviceptr on_card;
    CUdeviceptr copy;
    uint64_t bytes;
  };

  static int last_host_buffer(const Call& call) {
    int last = kMaxBuffers - 1;
    while (last >= 0 && call.host_bytes[last] == 0) --last;
    return last;
  }

  // The answer starts when it has the last byte, so the clock starts just before that is sent.
  void send_host_buffers(const Call& call) {
    const int last = last_host_buffer(call);
    if (last < 0) return;
    for (int i = 0; i <= last; ++i) link_.send(call.buffers[i], call.host_bytes[i] - (i == last));
    queue_.wait();
    queue_.note_data_for_host();
    link_.send(static_cast<const char*>(call.buffers[last]) + call.host_bytes[last] - 1, 1);
  }

  void serve_until_return() {
    copy_managed_variables(&ManagedVariable::on_card, &ManagedVariable::copy);
    for (;;) {
      link_.receive_request(request_, payload_);
      if (!callbacks_.empty() && request_.callback == protocol::kNoCallback &&
          request_.verb != Verb::kStartCallback && request_.verb != Verb::kEndCallback) {
        link_.refuse(protocol::kCallbackDue, callbacks_.front());
      } else if (request_.verb == Verb::kNextCall) {
        break;
      } else {
        serve();
      }
    }
    copy_managed_variables(&ManagedVariable::copy, &ManagedVariable::on_card);
    queue_.submit();
    for (CUstream stream : side_streams_) order(stream, nullptr);
  }

  void serve() {
    // clang-format off
    switch (request_.verb) {
      case Verb::kFindKernel: return find_kernel();
      case Verb::kFindVariable: return find_variable();
      case Verb::kLaunch:
      case Verb::kLaunchCooperative: return launch();
      case Verb::kAllowShared: return allow_shared();
      case Verb::kOccupancy: return occupancy();
      case Verb::kDescribeKernel: return describe_kernel();
      case Verb::kAllocate: return allocate();
      case Verb::kFree: return free();
      case Verb::kDescribePointer: return describe_pointer();
      case Verb::kCopy: return copy();
      case Verb::kFill: return fill();
      case Verb::kMemoryInfo: return memory_info();
      case Verb::kCreateStream: return create_stream();
      case Verb::kDescribeStream: return describe_stream();
      case Verb::kDestroyStream: return destroy_stream();
      case Verb::kCreateEvent: return create_event();
      case Verb::kDestroyEvent: return destroy_event();
      case Verb::kRecordEvent: return record_event();
      case Verb::kStreamWait: return stream_wait();
      case Verb::kElapsedTime: return elapsed_time();
      case Verb::kQueueCallback: return queue_callback();
      case Verb::kEndCallback: return end_callback();
      case Verb::kAttribute: return attribute();
      case Verb::kAwaitStream:
      case Verb::kAwaitEvent:
      case Verb::kAwaitDevice:
      case Verb::kQueryStream:
      case Verb::kQueryEvent:
      case Verb::kReset: wait(); return link_.reply();
      case Verb::kStartCallback:
      case Verb::kHostAccess:
      case Verb::kSignal: return link_.reply();
      default: reject_message();
    }
    // clang-format on
  }

  uint64_t argument(size_t index) const { return request_.arguments[index]; }

  template <typename Handles>
  auto& handle_at(Handles& handles, size_t index) {
    const auto found = handles.find(argument(index));
    if (found == handles.end()) reject_message();
    return found->second;
  }

  CUstream stream_at(size_t index) {
    const bool is_legacy =
        argument(index) == protocol::kLegacyStream || argument(index) == protocol::kNoStream;
    return is_legacy ? nullptr : handle_at(streams_, index);
  }

  void order(CUstream first, CUstream then) {
    check(cuEventRecord(meeting_, first));
    check(cuStreamWaitEvent(then, meeting_, 0));
  }

  void wait() {
    copy_managed_variables(&ManagedVariable::copy, &ManagedVariable::on_card);
    queue_.wait();
    copy_managed_variables(&ManagedVariable::on_card, &ManagedVariable::copy);
    for (const auto& [start, range] : ranges_) {
      if (range.mapping != nullptr) queue_.note_data_for_host();
    }
  }

  void copy_managed_variables(CUdeviceptr ManagedVariable::*to,
                              CUdeviceptr ManagedVariable::*from) {
    for (const ManagedVariable& variable : managed_variables_)
      queue_.add(
          [=] { return cuMemcpyAsync(variable.*to, variable.*from, variable.bytes, nullptr); });
  }

  // Kernels.

  // Each line of the file is a name, and then the offset and the size of each parameter.
  static std::vector<Parameter> parameters_of(const std::string& name) {
    std::ifstream file(gpu_protocol::kKernelsFile);
    for (std::string listed; file >> listed;) {
      std::vector<Parameter> parameters;
      for (Parameter next; file.peek() == ' ' && file >> next.offset >> next.bytes;)
        parameters.push_back(next);
      if (listed == name) return parameters;
    }
    reject_message();
  }

  void find_kernel() {
    const std::string name(payload_.begin(), payload_.end());
    Kernel& kernel = kernels_[next_handle_] = {nullptr, parameters_of(name)};
    check(cuModuleGetFunction(&kernel.function, module_, name.c_str()));
    link_.reply(next_handle_++, kernel.parameters.data(),
                kernel.parameters.size() * sizeof(Parameter));
  }

  void launch() {
    const Kernel& kernel = handle_at(kernels_, 0);
    for (const Parameter& parameter : kernel.parameters) {
      if (parameter.offset + parameter.bytes > payload_.size()) reject_message();
    }
    queue_.add([&kernel, request = request_, values = payload_, stream = stream_at(8)]() mutable {
      std::vector<void*> pointers;
      for (const Parameter& parameter : kernel.parameters)
        pointers.push_back(values.data() + parameter.offset);
      const auto& size = request.arguments;
      return request.verb == Verb::kLaunch
                 ? cuLaunchKernel(kernel.function, size[1], size[2], size[3], size[4], size[5],
                                  size[6], size[7], stream, pointers.data(), nullptr)
                 : cuLaunchCooperativeKernel(kernel.function, size[1], size[2], size[3], size[4],
                                             size[5], size[6], size[7], stream, pointers.data());
    });
    link_.reply();
  }

  // The attribute must also change in its place among the queued launches.
  void allow_shared() {
    const auto allow = [function = handle_at(kernels_, 0).function, bytes = argument(1)] {
      return cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
    };
    if (const CUresult status = allow()) return link_.refuse(status);
    queue_.add(allow);
    link_.reply();
  }

  void occupancy() {
    int blocks = 0;
    const CUresult status = cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, handle_at(kernels_, 0).function, argument(1), argument(2));
    status == CUDA_SUCCESS ? link_.reply(blocks) : link_.refuse(status);
  }

  void describe_kernel() {
    std::vector<uint64_t> facts;
    for (const CUfunction_attribute fact :
         {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
          CU_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
          CU_FUNC_ATTRIBUTE_PTX_VERSION}) {
      int value = 0;
      check(cuFuncGetAttribute(&value, fact, handle_at(kernels_, 0).function));
      facts.push_back(value);
    }
    link_.reply(0, facts.data(), facts.size() * sizeof(uint64_t));
  }

  // The driver numbers its attributes, and its commonest errors, as the runtime does.
  void attribute() {
    CUdevice card = 0;
    int value = 0;
    check(cuCtxGetDevice(&card));
    const CUresult status =
        cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(argument(0)), card);
    status == CUDA_SUCCESS ? link_.reply(value) : link_.refuse(status);
  }

  // Memory.

  void add_range(CUdeviceptr start, const Range& range) {
    if (!protocol::is_device_address(start))
      gpu_protocol::fail("the driver's addresses cannot be told from the host's");
    ranges_[start] = range;
  }

  const Range* range_around(CUdeviceptr start, uint64_t bytes) const {
    auto found = ranges_.upper_bound(start);
    if (found == ranges_.begin()) return nullptr;
    const auto& [first, range] = *--found;
    return bytes <= range.bytes && start - first <= range.bytes - bytes ? &range : nullptr;
  }

  // The driver would take any other address for this process's own memory.
  const Range& range_at(size_t index, uint64_t bytes) const {
    const Range* range = range_around(argument(index), bytes);
    if (range == nullptr) gpu_protocol::fail("an illegal memory access by a copy or a fill");
    return *range;
  }

  // Returns the address of pinned memory that starts `offset` bytes into `file`.
  CUdeviceptr allocate_pinned(int file, uint64_t offset, uint64_t bytes) {
    void* mapping = MAP_FAILED;
    if (offset < protocol::kLargestPage && ftruncate(file, offset + bytes) == 0)
      mapping = mmap(nullptr, offset + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapping == MAP_FAILED) check(CUDA_ERROR_OUT_OF_MEMORY);
    CUdeviceptr start = 0;
    check(cuMemHostRegister(mapping, offset + bytes, CU_MEMHOSTREGISTER_DEVICEMAP));
    check(cuMemHostGetDevicePointer(&start, mapping, 0));
    add_range(start + offset, {bytes, static_cast<char*>(mapping) + offset, true});
    return start + offset;
  }

  void find_variable() {
    const std::string name(payload_.begin(), payload_.end());
    CUdeviceptr start = 0;
    size_t bytes = 0;
    unsigned is_managed = 0;
    check(cuModuleGetGlobal(&start, &bytes, module_, name.c_str()));
    cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, start);
    if (is_managed == 0) {
      add_range(start, {bytes});
      return link_.reply(start, &bytes, sizeof bytes);
    }
    const int file = memfd_create("variable", 0);
    const CUdeviceptr copy = allocate_pinned(file, 0, bytes);
    check(cuMemcpy(copy, start, bytes));
    managed_variables_.push_back({start, copy, bytes});
    link_.reply(copy, &bytes, sizeof bytes, file);
    close(file);
  }

  // Managed memory is served as pinned memory.
  void allocate() {
    if (protocol::is_mapped(static_cast<protocol::Memory>(argument(1)))) {
      const int file = memfd_create("pinned", 0);
      link_.reply(allocate_pinned(file, argument(2), argument(0)), nullptr, 0, file);
      close(file);
      return;
    }
    CUdeviceptr start = 0;
    if (const CUresult status = cuMemAlloc(&start, argument(0))) return link_.refuse(status);
    add_range(start, {argument(0), nullptr, true});
    link_.reply(start);
  }

  void free() {
    const Range range = handle_at(ranges_, 0);
    if (!range.is_allocation) reject_message();
    ranges_.erase(argument(0));
    const auto release = [range, start = argument(0)] {
      if (range.mapping == nullptr) return cuMemFree(start);
      const uint64_t offset = reinterpret_cast<uint64_t>(range.mapping) % getpagesize();
      const CUresult status = cuMemHostUnregister(range.mapping - offset);
      munmap(range.mapping - offset, offset + range.bytes);
      return status;
    };
    if (argument(2) != protocol::kNoStream) {
      after_call_.emplace_back(release);
    } else {
      queue_.add(cuCtxSynchronize);
      queue_.add(release);
      wait();
    }
    link_.reply();
  }

  void describe_pointer() {
    const Range* range = range_around(argument(0), 1);
    link_.reply(range == nullptr            ? 0
                : range->mapping != nullptr ? CU_MEMORYTYPE_HOST
                                            : CU_MEMORYTYPE_DEVICE);
  }

  void memory_info() {
    size_t free_bytes = 0;
    size_t all_bytes = 0;
    check(cuMemGetInfo(&free_bytes, &all_bytes));
    link_.reply(argument(0) != 0 ? free_bytes : all_bytes);
  }

  // The host's own bytes travel in messages, and `staged` stands in for them here.
  void copy() {
    if (static_cast<protocol::Copier>(argument(5)) != protocol::Copier::kProgram) reject_message();
    const uint64_t width = argument(2);
    const protocol::Rows rows{argument(6), argument(7), argument(8)};
    const uint64_t bytes = rows.total(width);
    if (rows.more != 0 && std::min(rows.to_pitch, rows.from_pitch) < width) reject_message();
    const auto range_or_host = [&](size_t index, uint64_t pitch) {
      return protocol::is_device_address(argument(index))
                 ? &range_at(index, rows.extent(width, pitch))
                 : nullptr;
    };
    const Range* to = range_or_host(0, rows.to_pitch);
    const Range* from = range_or_host(1, rows.from_pitch);
    const auto is_pinned = [](const Range* side) { return side != nullptr && side->mapping; };
    if (to == nullptr && from == nullptr) {
      wait();
      return link_.reply();
    }

    const auto staged = std::make_shared<Bytes>(to == nullptr || from == nullptr ? bytes : 0);
    const auto stage = reinterpret_cast<CUdeviceptr>(staged->data());
    CUDA_MEMCPY2D shape = {};
    shape.dstMemoryType = to != nullptr ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST;
    shape.dstDevice = to != nullptr ? argument(0) : stage;
    shape.dstPitch = to != nullptr ? rows.to_pitch : width;
    shape.srcMemoryType = from != nullptr ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST;
    shape.srcDevice = from != nullptr ? argument(1) : stage;
    shape.srcPitch = from != nullptr ? rows.from_pitch : width;
    shape.srcHost = shape.dstHost = staged->data();
    shape.WidthInBytes = width;
    shape.Height = rows.more + 1;
    queue_.add([shape, stream = stream_at(4), staged] {
      return shape.Height > 1
                 ? cuMemcpy2DAsync(&shape, stream)
                 : cuMemcpyAsync(shape.dstDevice, shape.srcDevice, shape.WidthInBytes, stream);
    });
    const bool confirms = from == nullptr && is_pinned(to);
    if (from == nullptr) {
      link_.reply(confirms ? 1 : 0);
      link_.receive(staged->data(), bytes);
    }
    if (to == nullptr || confirms ||
        (argument(4) == protocol::kNoStream && (is_pinned(to) || is_pinned(from))))
      wait();
    queue_.note_bytes_in_messages(staged->size());
    if (from != nullptr) link_.reply();
    if (confirms) link_.send("", 1);
    if (to != nullptr) return;
    queue_.note_data_for_host();
    link_.send(staged->data(), bytes);
  }

  void fill() {
    const protocol::Rows rows{argument(4), argument(5)};
    const bool is_pinned = range_at(0, rows.extent(argument(2), rows.to_pitch)).mapping != nullptr;
    queue_.add([start = argument(0), value = argument(1), width = argument(2), rows,
                stream = stream_at(3)] {
      return rows.more != 0
                 ? cuMemsetD2D8Async(start, rows.to_pitch, value, width, rows.more + 1, stream)
                 : cuMemsetD8Async(start, value, width, stream);
    });
    if (is_pinned && argument(3) == protocol::kNoStream) wait();
    link_.reply();
  }

  // Streams and events.

  void create_stream() {
    CUstream& stream = streams_[next_handle_];
    const bool is_non_blocking = argument(0) != 0;
    check(cuStreamCreateWithPriority(&stream, is_non_blocking ? CU_STREAM_NON_BLOCKING : 0,
                                     static_cast<int>(argument(1))));
    if (is_non_blocking) side_streams_.push_back(stream);
    link_.reply(next_handle_++);
  }

  void describe_stream() {
    int priority = 0;
    unsigned flags = 0;
    check(cuStreamGetPriority(stream_at(0), &priority));
    check(cuStreamGetFlags(stream_at(0), &flags));
    link_.reply(argument(1) != 0 ? static_cast<uint64_t>(priority) : flags);
  }

  void destroy_stream() {
    after_call_.emplace_back([this, stream = handle_at(streams_, 0)] {
      side_streams_.erase(std::remove(side_streams_.begin(), side_streams_.end(), stream),
                          side_streams_.end());
      return cuStreamDestroy(stream);
    });
    streams_.erase(argument(0));
    link_.reply();
  }

  void create_event() {
    check(cuEventCreate(&events_[next_handle_], argument(0) != 0 ? 0 : CU_EVENT_DISABLE_TIMING));
    link_.reply(next_handle_++);
  }

  void destroy_event() {
    after_call_.emplace_back([event = handle_at(events_, 0)] { return cuEventDestroy(event); });
    events_.erase(argument(0));
    link_.reply();
  }

  void record_event() {
    queue_.add([event = handle_at(events_, 0), stream = stream_at(1)] {
      return cuEventRecord(event, stream);
    });
    link_.reply();
  }

  void stream_wait() {
    queue_.add([stream = stream_at(0), event = handle_at(events_, 1)] {
      return cuStreamWaitEvent(stream, event, 0);
    });
    link_.reply();
  }

  void elapsed_time() {
    wait();
    float milliseconds = 0;
    if (const CUresult status =
            cuEventElapsedTime(&milliseconds, handle_at(events_, 0), handle_at(events_, 1)))
      return link_.refuse(status);
    const double seconds = milliseconds * 1e-3;
    uint64_t bits = 0;
    std::memcpy(&bits, &seconds, sizeof bits);
    link_.reply(bits);
  }

  // A host function runs once all earlier work is done, and before the next call is served.
  void queue_callback() {
    wait();
    callbacks_.push_back(next_handle_);
    link_.reply(next_handle_++);
  }

  void end_callback() {
    if (callbacks_.empty()) reject_message();
    callbacks_.pop_front();
    link_.reply();
  }

  AnswerLink link_;
  WorkQueue queue_;
  std::vector<WorkQueue::Work> after_call_;  // releases what queued work may still use
  protocol::Request request_;
  Bytes payload_;

  CUmodule module_ = nullptr;
  CUevent meeting_ = nullptr;
  uint64_t next_handle_ = protocol::kFirstHandle;
  std::map<uint64_t, Kernel> kernels_;
  std::map<uint64_t, CUstream> streams_;
  std::map<uint64_t, CUevent> events_;
  std::map<uint64_t, Range> ranges_;    // by start
  std::vector<CUstream> side_streams_;  // those that the default stream does not wait for
  std::vector<ManagedVariable> managed_variables_;
  std::deque<uint64_t> callbacks_;
};

}  // namespace warplab::relay
