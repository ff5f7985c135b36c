#include "runtime/signals.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <utility>

#include "runtime/connection.hpp"

namespace warplab::runtime {
namespace {

// After this many pages, a region is left unprotected until the next runtime call, since each
// report costs a round trip.
constexpr size_t kMaxReportedPages = 32;

struct WatchedRegion {
  char* start = nullptr;
  size_t bytes = 0;
  uint64_t device_address = 0;
  bool is_protected = false;
  std::array<char*, kMaxReportedPages> readable_pages = {};
  size_t readable_count = 0;
};

// Never destroyed, since a program's own destructors may still make calls.
std::vector<WatchedRegion>& watched_regions() {
  static auto* all = new std::vector<WatchedRegion>;
  return *all;
}

// Counts the changes of protection by protect_watched_pages.
uint64_t generation = 0;

// The handler is not told whether an access reads or writes. So a page's first fault is taken for a
// read, and the page is made readable. If the same access then faults again, it is a write.
void report_access(WatchedRegion& memory, char* address, const protocol::Trace& trace) {
  thread_local std::pair<char*, uint64_t> last_fault;
  const std::pair fault(address, generation);
  const bool is_repeated = std::exchange(last_fault, fault) == fault;
  const auto page_bytes = static_cast<size_t>(getpagesize());
  char* page = address - as_integer(address) % page_bytes;
  const bool writes =
      std::count(memory.readable_pages.begin(), memory.readable_pages.end(), page) != 0;
  // Another thread may have unprotected the page between the fault and now.
  if (!memory.is_protected || (writes && !is_repeated)) return;

  const RemoteCall call(Verb::kHostAccess,
                        {memory.device_address + (address - memory.start), writes ? 1U : 0U}, {},
                        &trace);
  if (!writes && memory.readable_count == kMaxReportedPages) {
    mprotect(memory.start, memory.bytes, PROT_READ | PROT_WRITE);
    return;
  }
  if (!writes) memory.readable_pages[memory.readable_count++] = page;
  mprotect(page, page_bytes, writes ? PROT_READ | PROT_WRITE : PROT_READ);
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  const protocol::Trace trace = capture_trace(true);
  char* address = signal == SIGSEGV ? static_cast<char*>(info->si_addr) : nullptr;
  if (address != nullptr && info->si_code == SEGV_ACCERR) {
    const std::lock_guard lock(socket_mutex());
    for (WatchedRegion& memory : watched_regions()) {
      if (as_integer(address) - as_integer(memory.start) < memory.bytes)
        return report_access(memory, address, trace);
    }
  }
  std::fflush(stdout);  // what it printed before may be the student's only clue
  const RemoteCall call(Verb::kSignal, {as_integer(address)}, {}, &trace);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

__attribute__((constructor(101))) void install_handlers() {
  capture_trace();  // the first backtrace loads a library, which a handler must not do
  watched_regions();
  static std::array<char, 1 << 16> spare_stack;  // for when the program's own has overflowed
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU})
    sigaction(signal, &action, nullptr);
}

}  // namespace

bool map_device_memory(void* start, size_t bytes, int file) {
  const void* mapped = mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
  close(file);
  if (mapped == MAP_FAILED) return false;
  const auto page_bytes = static_cast<size_t>(getpagesize());
  watch_pages(start, (bytes + page_bytes - 1) / page_bytes * page_bytes, as_integer(start));
  return true;
}

void unmap_device_memory(void* start) {
  if (const size_t bytes = stop_watching_pages(start)) munmap(start, bytes);
}

void watch_pages(void* start, size_t bytes, uint64_t device_address) {
  watched_regions().push_back({static_cast<char*>(start), bytes, device_address});
}

size_t stop_watching_pages(void* start) {
  const auto found = std::ranges::find(watched_regions(), start, &WatchedRegion::start);
  if (found == watched_regions().end()) return 0;
  const size_t bytes = found->bytes;
  if (found->is_protected) mprotect(start, bytes, PROT_READ | PROT_WRITE);
  watched_regions().erase(found);
  return bytes;
}

void protect_watched_pages(bool device_busy) {
  for (WatchedRegion& memory : watched_regions()) {
    if (device_busy == memory.is_protected && memory.readable_count == 0) continue;
    mprotect(memory.start, memory.bytes, device_busy ? PROT_NONE : PROT_READ | PROT_WRITE);
    memory = {memory.start, memory.bytes, memory.device_address, device_busy};
    ++generation;
  }
}

}  // namespace warplab::runtime
