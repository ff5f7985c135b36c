#include "runtime/connection.hpp"

#include <execinfo.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runtime/callbacks.hpp"
#include "runtime/registered_memory.hpp"
#include "runtime/signals.hpp"

// The linker defines these.
extern "C" const char __executable_start;  // NOLINT(bugprone-reserved-identifier)
extern "C" const char etext;

namespace warplab::runtime {
namespace {

// Returns how far a transfer got. Without the simulator there is nothing left to do.
size_t progress(ssize_t result) {
  if (result > 0) return static_cast<size_t>(result);
  if (result < 0 && errno == EINTR) return 0;
  if (result < 0 && errno == EFAULT) {  // the program gave a copy a buffer that is too short
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace

std::recursive_mutex& socket_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

Conversation::Conversation(Verb verb, const Arguments& arguments,
                           std::span<const std::byte> payload, const protocol::Trace* trace)
    : lock_(socket_mutex()), is_a_call_(verb != Verb::kHostTouch && verb != Verb::kSignal) {
  const protocol::Request request{verb, static_cast<uint32_t>(payload.size()), arguments,
                                  trace != nullptr ? *trace : trace_here(), running_callback()};
  if (is_a_call_) push_partial_pages(request.trace);
  // In one piece, so that the simulator wakes once.
  std::vector<std::byte> message(sizeof request + payload.size());
  std::memcpy(message.data(), &request, sizeof request);
  std::copy(payload.begin(), payload.end(), message.begin() + sizeof request);
  exchange(message);
  while (reply_.status == protocol::kCallbackDue) {
    lock_.unlock();
    finish_callback(reply_.value, request.trace);
    lock_.lock();
    exchange(message);
  }
}

Conversation::~Conversation() {
  if (is_a_call_) pull_partial_pages();
}

void Conversation::exchange(std::span<const std::byte> message) {
  send(message);
  receive_reply();
  payload_.resize(reply_.payload_bytes);
  receive(payload_);

  std::vector<std::byte> printed(reply_.printed_bytes);
  receive(printed);
  if (!printed.empty()) std::fwrite(printed.data(), 1, printed.size(), stdout);
  if (is_a_call_) guard_shared_memory(reply_.device_busy != 0);
}

void Conversation::receive_reply() {
  iovec part{&reply_, sizeof(reply_)};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control = {};
  msghdr message = {};
  message.msg_iov = &part;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  size_t received = 0;
  while (received == 0) {
    message.msg_controllen = control.size();
    received = progress(recvmsg(protocol::kSocket, &message, 0));
  }
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message))
    std::memcpy(&file_, CMSG_DATA(header), sizeof(int));
  receive(std::as_writable_bytes(std::span(&reply_, 1)).subspan(received));
}

void Conversation::send(std::span<const std::byte> bytes) {
  while (!bytes.empty())
    bytes = bytes.subspan(
        progress(::send(protocol::kSocket, bytes.data(), bytes.size(), MSG_NOSIGNAL)));
}

void Conversation::receive(std::span<std::byte> bytes) {
  while (!bytes.empty())
    bytes = bytes.subspan(progress(read(protocol::kSocket, bytes.data(), bytes.size())));
}

cudaError_t Conversation::status() const {
  const auto status = static_cast<cudaError_t>(reply_.status);
  return status == cudaSuccess || status == cudaErrorNotReady ? status : fail(status);
}

__attribute__((noinline)) protocol::Trace trace_here(bool in_signal_handler) {
  constexpr int kInterruptedFrame =
      3;  // after this function, the handler, and the kernel's trampoline
  std::array<void*, 32> frames = {};
  const int count = backtrace(frames.data(), frames.size());
  protocol::Trace trace = {};
  size_t used = 0;
  for (int i = 1; i < count && used < trace.size(); ++i) {
    // A return address lies just after its call.
    const uint64_t address =
        number_of(frames[i]) - (in_signal_handler && i == kInterruptedFrame ? 0 : 1);
    if (address >= number_of(&__executable_start) && address < number_of(&etext)) {
      trace[used++] = address - number_of(&__executable_start);
    }
  }
  return trace;
}

}  // namespace warplab::runtime
