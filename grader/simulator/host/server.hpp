// Carries out the runtime calls of a program's host code on a simulated device.
#pragma once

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

  // Whatever the process sends, this returns rather than throws.
  Pause serve();

  // Answers kWaitsForCaller, and serves on.
  Pause resume(std::span<const std::byte> answer);

  const std::optional<FatalSignal>& fatal_signal() const { return fatal_signal_; }

 private:
  struct Closed {};
  struct Malformed {};
  struct BadHandle {};  // an argument names no stream or event

  struct Response {
    uint32_t status = 0;
    uint64_t value = 0;
    std::span<const std::byte> payload = {};
    int descriptor = -1;
  };

  bool serve_one();
  void receive(std::span<std::byte> bytes);
  void reply(const Response& response);
  uint64_t argument(size_t index) const { return request_.arguments[index]; }
  uint32_t stream_argument(size_t index);
  uint32_t event_argument(size_t index);
  KernelPair& kernel_argument();
  std::string name_in_payload() const;
  void spend(uint64_t instructions);
  [[noreturn]] void stop(Kind kind, const std::string& message);

  // In kernel_calls.cpp.
  void find_kernel();
  void find_variable();
  void launch();
  void allow_shared();
  void describe_kernel();
  void occupancy();
  void attribute();

  // In memory_calls.cpp.
  void allocate();
  void free();
  void copy();
  void fill();
  void host_touch();
  void reset();
  bool check_direction(bool to_device, bool from_device, const Region* to, const Region* from);

  // In stream_calls.cpp.
  void create_stream();
  void create_event();
  void record_event();
  void stream_wait();
  void await_stream();
  void await_event();
  void await_device();

  Device& device_;
  Channel& channel_;
  protocol::Request request_;
  std::vector<std::byte> payload_;
  std::vector<KernelPair> kernels_;
  std::vector<double> event_seconds_;
  std::optional<FatalSignal> fatal_signal_;
};

}  // namespace warplab::sim
