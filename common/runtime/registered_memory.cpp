#include "runtime/registered_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>

#include "runtime/connection.hpp"
#include "runtime/signals.hpp"

namespace warplab::runtime {
namespace {

constexpr auto kPinned = static_cast<uint64_t>(protocol::Memory::kPinned);

uint64_t round_down(uint64_t value, uint64_t step) { return value - value % step; }
uint64_t page_of(uint64_t address) { return round_down(address, getpagesize()); }
std::byte* bytes_at(uint64_t address) { return static_cast<std::byte*>(as_pointer(address)); }

struct PartialPage {
  uint64_t start;
  std::vector<std::byte> snapshot;  // the bytes when the host and the device last agreed

  // Copies only the bytes that differ from the snapshot, since other threads may be writing the
  // rest. Returns the offset of the first such byte.
  std::optional<size_t> copy_changes(uint64_t from, uint64_t to) {
    // A program may free the memory without unregistering it. msync fails if the page is unmapped.
    if (msync(as_pointer(page_of(start)), 1, MS_ASYNC) != 0) return std::nullopt;
    if (std::memcmp(as_pointer(from), snapshot.data(), snapshot.size()) == 0) return std::nullopt;
    std::optional<size_t> first;
    for (size_t i = 0; i < snapshot.size(); ++i) {
      if (bytes_at(from)[i] == snapshot[i]) continue;
      bytes_at(to)[i] = snapshot[i] = bytes_at(from)[i];
      if (!first) first = i;
    }
    return first;
  }
};

struct RegisteredRange {
  uint64_t start;
  uint64_t end;
  uint64_t device_offset = 0;  // added to a host address, it gives the device's
  std::vector<PartialPage> partial_pages = {};

  uint64_t whole_start() const { return std::min(page_of(start + getpagesize() - 1), end); }
  uint64_t whole_end() const { return std::max(page_of(end), whole_start()); }
  // Rounded down, so that each address has the same alignment on the device as on the host.
  uint64_t allocation_start() const { return round_down(start, protocol::kWidestAccess); }
};

// Keyed by their end addresses. The map is never destroyed, since a program's own destructors may
// still make calls.
std::map<uint64_t, RegisteredRange>& ranges() {
  static auto* all = new std::map<uint64_t, RegisteredRange>;
  return *all;
}

RegisteredRange* range_overlapping(uint64_t start, uint64_t bytes) {
  const auto found = ranges().upper_bound(start);
  return found != ranges().end() && found->second.start < start + bytes ? &found->second : nullptr;
}

bool map_pages(uint64_t start, uint64_t end, int file, uint64_t offset) {
  return mmap(as_pointer(start), end - start, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
              static_cast<off_t>(offset)) != MAP_FAILED;
}

bool share_with_device(RegisteredRange& range, int file) {
  const uint64_t first_page = page_of(range.start);
  if (!map_pages(first_page + range.device_offset, range.end + range.device_offset, file, 0))
    return false;
  std::memcpy(as_pointer(range.start + range.device_offset), as_pointer(range.start),
              range.end - range.start);

  const uint64_t whole_start = range.whole_start();
  const uint64_t whole_end = range.whole_end();
  for (const auto& [start, end] : {std::pair(range.start, whole_start), {whole_end, range.end}}) {
    if (start != end) range.partial_pages.push_back({start, {bytes_at(start), bytes_at(end)}});
  }
  if (whole_start == whole_end) return true;
  if (!map_pages(whole_start, whole_end, file, whole_start - first_page)) return false;
  watch_pages(as_pointer(whole_start), whole_end - whole_start, whole_start + range.device_offset);
  return true;
}

// The whole pages keep their new mapping, which behaves like ordinary memory from now on.
void unmap_range(const RegisteredRange& range) {
  if (range.whole_start() != range.whole_end())
    stop_watching_pages(as_pointer(range.whole_start()));
  const uint64_t first_page = page_of(range.start);
  munmap(as_pointer(first_page + range.device_offset), range.end - first_page);
}

}  // namespace

uint64_t address_on_device(const void* pointer) {
  const std::lock_guard lock(socket_mutex());
  const RegisteredRange* range = range_overlapping(as_integer(pointer), 1);
  return as_integer(pointer) + (range != nullptr ? range->device_offset : 0);
}

void translate_registered_pointers(std::span<std::byte> kernel_parameters) {
  const std::lock_guard lock(socket_mutex());
  for (size_t i = 0; i + sizeof(uint64_t) <= kernel_parameters.size(); i += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &kernel_parameters[i], sizeof(word));
    const RegisteredRange* range = range_overlapping(word, 1);
    if (range == nullptr) range = range_overlapping(word - 1, 1);  // an end pointer
    if (range != nullptr) word += range->device_offset;
    std::memcpy(&kernel_parameters[i], &word, sizeof(word));
  }
}

void push_partial_pages(const protocol::Trace& caller) {
  for (auto& [end, range] : ranges()) {
    for (PartialPage& page : range.partial_pages) {
      const uint64_t on_device = page.start + range.device_offset;
      if (const std::optional<size_t> written = page.copy_changes(page.start, on_device))
        RemoteCall(Verb::kHostAccess, {on_device + *written, 1}, {}, &caller).status();
    }
  }
}

void pull_partial_pages() {
  for (auto& [end, range] : ranges()) {
    for (PartialPage& page : range.partial_pages)
      page.copy_changes(page.start + range.device_offset, page.start);
  }
}

void forget_registered_memory() {
  for (const auto& [end, range] : ranges()) unmap_range(range);
  ranges().clear();
}

}  // namespace warplab::runtime

using namespace warplab::runtime;

extern "C" {

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  constexpr unsigned kAllFlags = 0xf;
  RegisteredRange range{as_integer(pointer), as_integer(pointer) + bytes};
  const uint64_t first_page = page_of(range.start);
  if (range.end <= range.start || flags > kAllFlags ||
      warplab::protocol::is_device_address(range.start) ||
      msync(as_pointer(first_page), range.end - first_page, MS_ASYNC) != 0)
    return set_last_error(cudaErrorInvalidValue);

  const std::lock_guard lock(socket_mutex());
  if (range_overlapping(range.start, bytes) != nullptr)
    return set_last_error(cudaErrorHostMemoryAlreadyRegistered);
  const uint64_t start = range.allocation_start();
  const RemoteCall call(Verb::kAllocate, {range.end - start, kPinned, start - first_page});
  if (call.status() != cudaSuccess) return call.status();
  range.device_offset = call.value() - start;
  const bool is_shared = share_with_device(range, call.received_file());
  close(call.received_file());
  if (!is_shared) return set_last_error(cudaErrorMemoryAllocation);
  ranges().emplace(range.end, range);
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* pointer) {
  std::unique_lock lock(socket_mutex());
  const RegisteredRange* found = range_overlapping(as_integer(pointer), 1);
  if (found == nullptr) return set_last_error(cudaErrorHostMemoryNotRegistered);
  if (found->start != as_integer(pointer)) return set_last_error(cudaErrorInvalidValue);
  const RegisteredRange range = *found;
  lock.unlock();  // the call may have to wait for a callback

  const RemoteCall call(Verb::kFree, {range.allocation_start() + range.device_offset, kPinned,
                                      warplab::protocol::kNoStream});
  if (call.status() != cudaSuccess) return call.status();
  unmap_range(range);
  ranges().erase(range.end);
  return cudaSuccess;
}
}
