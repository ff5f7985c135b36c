// The connection to an answer's host code, which runs in another process and is not trusted.
#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <vector>

#include "../../runtime/protocol.hpp"
#include "../grader_link.hpp"
#include "../pass_descriptor.hpp"

namespace warplab::relay {

using Bytes = std::vector<char>;

[[noreturn]] inline void reject_message() {
  gpu_protocol::fail("the program sent a damaged message");
}

class AnswerLink {
 public:
  explicit AnswerLink(int socket) : socket_(socket) {}

  void receive_request(protocol::Request& request, Bytes& payload) {
    constexpr uint32_t kMaxPayloadBytes = 1 << 20;
    receive(&request, sizeof request);
    if (request.payload_bytes > kMaxPayloadBytes) reject_message();
    payload.resize(request.payload_bytes);
    receive(payload.data(), payload.size());
  }

  void reply(uint64_t value = 0, const void* payload = nullptr, size_t bytes = 0, int file = -1) {
    const protocol::Reply header{0, 0, value, bytes, 0};
    if (send_with_descriptor(socket_, &header, sizeof header, file) != sizeof header)
      gpu_protocol::report_end_of_answer();
    send(payload, bytes);
  }

  void refuse(uint32_t status, uint64_t value = 0) {
    const protocol::Reply header{status, 0, value, 0, 0};
    send(&header, sizeof header);
  }

  void receive(void* start, size_t bytes) {
    move_all(static_cast<char*>(start), bytes,
             [&](char* at, size_t left) { return recv(socket_, at, left, 0); });
  }

  void send(const void* start, size_t bytes) {
    move_all(static_cast<const char*>(start), bytes,
             [&](const char* at, size_t left) { return ::send(socket_, at, left, MSG_NOSIGNAL); });
  }

 private:
  template <typename Pointer, typename Move>
  static void move_all(Pointer at, size_t left, Move move) {
    while (left != 0) {
      const ssize_t moved = move(at, left);
      if (moved <= 0) gpu_protocol::report_end_of_answer();
      at += moved;
      left -= moved;
    }
  }

  int socket_;
};

}  // namespace warplab::relay
