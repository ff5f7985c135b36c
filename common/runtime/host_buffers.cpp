#include "runtime/host_buffers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "runtime/connection.hpp"

namespace warplab::runtime {
namespace {

size_t round_up(size_t bytes, size_t step) { return (bytes + step - 1) / step * step; }

}  // namespace

HostBuffers::~HostBuffers() {
  for (const std::span<std::byte> mapping : mappings_) munmap(mapping.data(), mapping.size());
}

// The buffer is aligned as malloc's are. It ends at a page that cannot be touched, so that a copy
// which is too long crashes at once.
std::span<std::byte> HostBuffers::allocate(size_t bytes) {
  const auto page = static_cast<size_t>(getpagesize());
  const size_t usable = round_up(bytes, page);
  void* start =
      mmap(nullptr, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const std::span mapping = mappings_.emplace_back(static_cast<std::byte*>(start), usable + page);
  mprotect(&mapping[usable], page, PROT_NONE);
  return mapping.subspan(usable - round_up(bytes, protocol::kWidestAccess), bytes);
}

void HostBuffers::receive(Call& call) {
  for (int i = 0; i < kMaxBuffers; ++i) {
    if (call.host_bytes[i] == 0) continue;
    RemoteCall::receive(buffers_.emplace_back(allocate(call.host_bytes[i])));
    call.buffers[i] = buffers_.back().data();
  }
}

void HostBuffers::send_back() const {
  if (buffers_.empty()) return;
  // The caller reads the buffers now. If the answer has pinned one, and has not waited for a copy
  // to it, that is a race.
  for (const std::span<std::byte> buffer : buffers_) {
    for (size_t at = 0; at < buffer.size(); at += getpagesize()) {
      [[maybe_unused]] const std::byte read = static_cast<volatile std::byte&>(buffer[at]);
    }
  }
  RemoteCall(Verb::kAwaitDevice, {}).status();

  const RemoteCall done(Verb::kNextCall, {});
  for (const std::span<std::byte> buffer : buffers_) RemoteCall::send(buffer);
}

}  // namespace warplab::runtime
