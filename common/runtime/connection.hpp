// The student's process's end of the socket to the simulator.
#pragma once

#include <warplab_clang/api.h>

#include <mutex>
#include <span>
#include <type_traits>
#include <vector>

#include "runtime/protocol.hpp"

namespace warplab::runtime {

using protocol::Verb;
using Arguments = decltype(protocol::Request::arguments);

// Holds the socket for one call, from its request to the last byte that belongs to it.
class Conversation {
 public:
  Conversation(Verb verb, const Arguments& arguments, std::span<const std::byte> payload = {},
               const protocol::Trace* trace = nullptr);
  ~Conversation();

  // Also makes a failure the thread's last error. "Not ready" is no failure.
  cudaError_t status() const;
  uint64_t value() const { return reply_.value; }
  const std::vector<std::byte>& payload() const { return payload_; }
  int received_file() const { return file_; }

  static void send(std::span<const std::byte> bytes);
  static void receive(std::span<std::byte> bytes);

 private:
  void exchange(std::span<const std::byte> message);
  void receive_reply();

  std::unique_lock<std::recursive_mutex> lock_;
  bool is_a_call_;  // and not a report of what the host has touched, or of a signal
  protocol::Reply reply_;
  std::vector<std::byte> payload_;
  int file_ = -1;
};

// A Conversation holds this. It also guards what the library knows of the simulator's memory.
std::recursive_mutex& socket_mutex();

// Makes an error the thread's last, and returns it.
cudaError_t fail(cudaError_t error);

// Where the program is. In a signal's handler, the interrupted instruction counts as a call.
protocol::Trace trace_here(bool in_signal_handler = false);

template <typename T>
uint64_t number_of(T* pointer) {
  return reinterpret_cast<uint64_t>(pointer);
}

inline void* pointer_to(uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Makes a call whose reply is one value.
template <typename T>
cudaError_t ask(T* result, Verb verb, const Arguments& arguments = {}) {
  if (result == nullptr) return fail(cudaErrorInvalidValue);
  const Conversation call(verb, arguments);
  if (call.status() != cudaSuccess) return call.status();
  if constexpr (std::is_pointer_v<T>)
    *result = static_cast<T>(pointer_to(call.value()));
  else
    *result = static_cast<T>(call.value());
  return cudaSuccess;
}

// Answers a call that needs nothing from the simulator.
template <typename T>
cudaError_t give(T* result, std::type_identity_t<T> value) {
  if (result == nullptr) return fail(cudaErrorInvalidValue);
  *result = value;
  return cudaSuccess;
}

}  // namespace warplab::runtime
