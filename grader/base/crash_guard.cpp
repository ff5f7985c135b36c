#include "base/crash_guard.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <ctime>
#include <mutex>
#include <vector>

namespace warplab {
namespace {

// Comes once a second while guarded code runs. A process that was suspended gets only one for all
// that time, so counting these does not take a pause for a hang.
constexpr int kGuardTick = SIGVTALRM;

struct Landing {
  sigjmp_buf place;
  volatile int ticks_left;
  volatile int signal = 0;
};

thread_local Landing* volatile current_landing = nullptr;

void on_crash_or_tick(int signal) {
  Landing* landing = current_landing;
  if (signal == kGuardTick) {
    if (landing == nullptr) return;
    landing->ticks_left = landing->ticks_left - 1;
    if (landing->ticks_left > 0) return;
  } else if (landing == nullptr) {
    // The crash is the grader's own.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  landing->signal = signal;
  siglongjmp(landing->place, 1);
}

void install_crash_handlers() {
  struct sigaction action = {};
  action.sa_handler = on_crash_or_tick;
  action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, kGuardTick})
    sigaction(signal, &action, nullptr);
}

// What one thread needs: a timer, and a stack for when its own has overflowed.
class GuardedThread {
 public:
  GuardedThread() {
    static std::once_flag installed;
    std::call_once(installed, install_crash_handlers);
    const stack_t spare{spare_stack_.data(), 0, spare_stack_.size()};
    sigaltstack(&spare, &earlier_stack_);
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kGuardTick;
    event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
    has_timer_ = timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
  }
  GuardedThread(const GuardedThread&) = delete;
  GuardedThread& operator=(const GuardedThread&) = delete;
  ~GuardedThread() {
    if (has_timer_) timer_delete(timer_);
    sigaltstack(&earlier_stack_, nullptr);
  }

  // Null ends the guard.
  void land_at(Landing* landing) const {
    current_landing = landing;
    const timespec period{landing != nullptr ? 1 : 0, 0};
    const itimerspec ticks{period, period};
    if (has_timer_) timer_settime(timer_, 0, &ticks, nullptr);
  }

 private:
  std::vector<char> spare_stack_ = std::vector<char>(1 << 16);
  stack_t earlier_stack_ = {};
  timer_t timer_ = {};
  bool has_timer_ = false;
};

std::string describe_crash(int signal, int most_seconds) {
  switch (signal) {
    case kGuardTick:
      return fmt::format("it did not return within {} s", most_seconds);
    case SIGFPE:
      return "it divided an integer by zero";
    case SIGABRT:
      return "it called exit or abort, or an assertion failed";
    case SIGILL:
    case SIGTRAP:
      return "it reached a trap, as a null pointer or a missing return can";
    default:
      return "it crashed on a bad address (segmentation fault)";
  }
}

}  // namespace

std::optional<std::string> crash_of(const std::function<void()>& code, int most_seconds) {
  thread_local const GuardedThread thread;
  Landing landing{.ticks_left = most_seconds};
  if (sigsetjmp(landing.place, 0) == 0) {
    thread.land_at(&landing);
    try {
      code();
    } catch (...) {
      thread.land_at(nullptr);
      throw;
    }
  }
  thread.land_at(nullptr);
  if (landing.signal == 0) return std::nullopt;
  return describe_crash(landing.signal, most_seconds);
}

}  // namespace warplab
