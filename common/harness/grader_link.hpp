// The GPU program's end of its connection to the grader.
#pragma once

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "gpu_protocol.hpp"
#include "pass_descriptor.hpp"

namespace warplab::gpu_protocol {

// Waits for a request, and for the file descriptor that may come with it. Returns false once the
// grader has closed the socket.
inline bool receive(Request& request, int& file) {
  return receive_with_descriptor(kChannel, &request, sizeof request, MSG_WAITALL, file) ==
         sizeof request;
}

inline void send(const Reply& reply) {
  std::fflush(nullptr);  // so that the grader has all that the call printed
  if (write(kChannel, &reply, sizeof reply) != sizeof reply) _exit(1);
}

[[noreturn]] inline void fail(const char* error) {
  Reply reply{};
  std::snprintf(reply.error, sizeof reply.error, "%s", error);
  send(reply);
  _exit(1);
}

[[noreturn]] inline void report_end_of_answer() {
  Reply reply{};
  reply.answer_has_ended = true;
  send(reply);
  _exit(1);
}

// Maps the memory file, and closes its descriptor.
inline char* map_file(int file, uint64_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) fail("cannot map the grader's memory file");
  close(file);
  return static_cast<char*>(memory);
}

}  // namespace warplab::gpu_protocol
