// The student's process's end of the socket to the simulator.
#pragma once

#include <warplab_clang/api.h>

#include <mutex>
#include <span>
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

  // Also makes a failure the thread's last error.
  cudaError_t status() const;
  uint64_t value() const { return reply_.value; }
  const std::vector<std::byte>& payload() const { return payload_; }
  int received_file() const { return file_; }

  static void send(std::span<const std::byte> bytes);
  static void receive(std::span<std::byte> bytes);

 private:
  void receive_reply();

  std::unique_lock<std::recursive_mutex> lock_;
  protocol::Reply reply_;
  std::vector<std::byte> payload_;
  int file_ = -1;
};

cudaError_t fail(cudaError_t error);
cudaError_t& last_error();

// Where the program is. In a signal's handler, the interrupted instruction counts as a call.
protocol::Trace trace_here(bool in_signal_handler = false);

template <typename T>
uint64_t number_of(T* pointer) {
  return reinterpret_cast<uint64_t>(pointer);
}

inline void* pointer_to(uint64_t address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Handles are small numbers. The first three all mean the default stream.
constexpr uint64_t kFirstHandle = 3;
inline uint64_t stream_number(cudaStream_t stream) {
  return number_of(stream) < kFirstHandle ? 0 : number_of(stream) - kFirstHandle;
}

// Makes a call whose reply is one value.
template <typename T>
cudaError_t ask(T* result, Verb verb, const Arguments& arguments = {}) {
  if (result == nullptr) return fail(cudaErrorInvalidValue);
  const Conversation call(verb, arguments);
  if (call.status() == cudaSuccess) *result = static_cast<T>(call.value());
  return call.status();
}

}  // namespace warplab::runtime
