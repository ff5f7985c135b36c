// Serves the CUDA runtime calls of a program's host code, which runs in another process, on a
// simulated device. The messages are defined in runtime/protocol.hpp, and are untrusted input.
#pragma once

#include <map>
#include <set>

#include "runtime/protocol.hpp"
#include "simulator/device/device.hpp"
#include "simulator/host/channel.hpp"

namespace warplab::sim {

// Where the host code was when a signal ended it.
struct FatalSignal {
  HostCall call;
  bool explained;  // it touched device memory, and a finding says so
};

class Server {
 public:
  enum Pause : uint8_t {
    kWaitsForCaller,  // the process asks to be told what to do next
    kClosed,          // the process has ended, or has been ended at a limit
    kStopped,         // the run cannot go on, and a finding says why
  };

  Server(Device& device, Channel& channel) : device_(device), channel_(channel) {}

  // Serves calls until the process pauses or ends. It does not throw, whatever the process sends.
  Pause serve();

  // Answers kWaitsForCaller, sends and receives the bytes that follow the answer, and serves on.
  using Buffers = std::span<const std::span<std::byte>>;
  Pause resume(std::span<const std::byte> answer, Buffers to_send = {}, Buffers to_receive = {});

  const std::optional<FatalSignal>& fatal_signal() const { return fatal_signal_; }

 private:
  // These are thrown to abandon a call, and are caught in serve and serve_one.
  struct Closed {};
  struct Malformed {};
  struct BadHandle {};  // an argument names no stream or event
  // A queued host function must run before this call can. The process runs it and then retries.
  struct CallbackDue {
    uint32_t callback;
  };

  struct Response {
    uint32_t status = 0;
    uint64_t value = 0;
    std::span<const std::byte> payload = {};
    int descriptor = -1;
    bool shows_output = false;  // even if the device is still busy
  };

  struct Stream {
    uint32_t number;  // on the Timeline
    StreamKind kind;
    uint64_t priority = 0;
  };

  struct Event {
    uint32_t number;
    bool is_timed;
    std::optional<double> seconds = {};
    bool was_recorded = false;
  };

  bool serve_one();
  void dispatch();
  void receive(std::span<std::byte> bytes);
  void send(std::span<const std::byte> bytes, int descriptor = -1);
  void reply(const Response& response);
  uint64_t argument(size_t index) const { return request_.arguments[index]; }
  KernelPair& kernel_argument();
  std::string name_in_payload() const;
  void record_signal();
  void stop_unsupported();
  void report_misuse();
  void spend(uint64_t instructions);
  [[noreturn]] void stop(const Stop& why);

  // In kernel_calls.cpp.
  void find_kernel();
  void find_variable();
  void launch();
  void allow_shared();
  uint32_t registers_of(const KernelPair& kernel);
  void describe_kernel();
  void occupancy();
  void attribute();

  // In memory_calls.cpp.
  void allocate();
  void free();
  void describe_pointer();
  void spend_on_transfer(uint64_t bytes, const protocol::Rows& rows);
  void copy();
  void fill();
  void host_touch();
  void reset();
  void memory_info();
  bool check_direction(bool to_device, bool from_device, const Region* to, const Region* from);

  // In stream_calls.cpp.
  const Stream& stream_at(size_t index) const;
  Event& event_at(size_t index);
  uint32_t unfinished_callback(uint64_t number);
  // These three may throw CallbackDue, so a call must use them before it has any effect.
  void require_callbacks_in(const Timeline::Clock& work);
  uint32_t ready_stream_at(size_t index);
  void wait_for(const Timeline::Clock& work);
  void check_limit(size_t count, size_t most, std::string_view things);
  void create_stream();
  void describe_stream();
  void destroy_stream();
  void create_event();
  void destroy_event();
  void destroy_streams_and_events();
  void record_event();
  void stream_wait();
  void await_stream();
  void await_event();
  void await_device();
  void query_stream();
  void query_event();
  void elapsed_time();
  void queue_callback();
  void start_callback();
  void end_callback();

  Device& device_;
  Channel& channel_;
  protocol::Request request_;
  std::vector<std::byte> payload_;
  std::vector<KernelPair> kernels_;
  // By handle. No handle is used twice, so a destroyed one stays invalid.
  std::map<uint64_t, Stream> streams_;
  std::map<uint64_t, Event> events_;
  uint64_t next_handle_ = protocol::kFirstHandle;
  double seconds_outside_kernels_ = 0;
  std::map<uint32_t, Pages> mappings_;  // behind pinned and managed allocations, by region
  std::set<uint32_t> from_pool_;        // the regions that cudaMallocAsync gave
  bool serves_lab_ = false;
  std::optional<FatalSignal> fatal_signal_;
};

}  // namespace warplab::sim
