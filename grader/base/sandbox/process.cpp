// Each child has a watcher thread, which starts it, captures its output, keeps its time and reaps
// it. That leaves the channel to plain blocking calls, one system call a message, and gives the
// parent-death signal a parent thread that lasts exactly as long as the child.
#include "base/sandbox/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>

#include "base/cleanup.hpp"
#include "base/descriptor.hpp"
#include "base/fault.hpp"
#include "base/sandbox/process_usage.hpp"
#include "base/sandbox/spawn.hpp"
#include "harness/pass_descriptor.hpp"

namespace warplab {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kTick{20};

struct DescriptorPair {
  Descriptor ours;
  Descriptor theirs;
};

DescriptorPair make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_fault("cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

DescriptorPair make_channel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_fault("cannot make a socket");
  }
  // Large buffers mean that the two ends of a long copy seldom wait for each other.
  constexpr int kBufferBytes = 4 << 20;
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kBufferBytes, sizeof(int));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// The parent-death signal does not reach a compiler's own children, so a pipe stands in for it. The
// grader holds both ends. When either closes, as it does even if the grader gets SIGKILL, the
// kernel sends SIGKILL to the owner of the other end, which is the child's process group.
void kill_when_closed(const DescriptorPair& pipe, pid_t target) {
  for (const int end : {pipe.ours.get(), pipe.theirs.get()}) {
    fcntl(end, F_SETOWN, target);
    fcntl(end, F_SETSIG, SIGKILL);
    fcntl(end, F_SETFL, O_ASYNC);
  }
}

// Leaves the child unreaped, so that its id cannot pass to another process.
bool has_ended(pid_t child, int options) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOWAIT | options) != 0 || info.si_pid != 0;
}

std::chrono::microseconds duration_of(const timeval& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

// While one of these exists, time counts against the child's limit.
class WaitScope {
 public:
  explicit WaitScope(std::atomic<pid_t>& waiter) : waiter_(waiter) {
    thread_local const auto this_thread = static_cast<pid_t>(syscall(SYS_gettid));
    waiter_.store(this_thread, std::memory_order_relaxed);
  }
  WaitScope(const WaitScope&) = delete;
  WaitScope& operator=(const WaitScope&) = delete;
  ~WaitScope() { waiter_.store(0, std::memory_order_relaxed); }

 private:
  std::atomic<pid_t>& waiter_;
};

}  // namespace

struct Process::State {
  ProcessLimits limits;
  Descriptor channel;
  Descriptor output;
  std::atomic<pid_t> waiter = 0;            // the thread that waits for the child, if any
  std::atomic<uint64_t> recent_output = 0;  // since the limit on it was renewed
  std::thread watcher;

  // Only the watcher may use these until it has been joined.
  Outcome outcome;
  ProcessUsage last_usage;
  std::chrono::microseconds charged{};

  std::mutex mutex;  // guards these three
  pid_t child = 0;
  pid_t target = 0;  // what to signal: the child, or its group; 0 once it is dead
  std::optional<Outcome::End> killed_for;

  void kill_for(Outcome::End reason) {
    const std::lock_guard lock(mutex);
    if (!killed_for) killed_for = reason;
    if (target != 0) kill(target, SIGKILL);
  }

  // Kills whatever is left of the group, and waits until the child is dead.
  void kill_and_wait() {
    const std::lock_guard lock(mutex);
    if (target == 0) return;
    kill(std::exchange(target, 0), SIGKILL);
    has_ended(child, 0);
  }

  void start(const Command& command, const DescriptorPair& lifeline) {
    DescriptorPair pipe = command.shares_terminal ? DescriptorPair{} : make_pipe();
    DescriptorPair socket = command.has_channel ? make_channel() : DescriptorPair{};
    const std::lock_guard lock(mutex);
    child = spawn(command, {.output = pipe.theirs.get(), .channel = socket.theirs.get()});
    target = command.shares_terminal ? child : -child;
    kill_when_closed(lifeline, target);
    output = std::move(pipe.ours);
    channel = std::move(socket.ours);
    fcntl(output.get(), F_SETFL, O_NONBLOCK);
  }

  // Returns whether there may be more to read at once.
  bool capture_output() {
    std::array<char, 65536> chunk;
    const ssize_t count = read(output.get(), chunk.data(), chunk.size());
    if (count == 0) output = Descriptor();
    if (count <= 0) return false;
    outcome.output.append(chunk.data(), count);
    const uint64_t limit = limits.output_bytes;
    if (limit == 0) return true;
    if (outcome.output.size() > limit)
      outcome.output.erase(limit / 2, outcome.output.size() - limit);
    recent_output += count;
    if (recent_output <= limit) return true;
    kill_for(Outcome::kFlooded);
    return false;
  }

  // Returns whether the shared time has run out.
  bool charge_up_to(std::chrono::microseconds cpu_time) {
    if (limits.shared_time == nullptr) return false;
    if (cpu_time > charged) limits.shared_time->charge(cpu_time - std::exchange(charged, cpu_time));
    return limits.shared_time->is_exceeded();
  }

  // The kernel has no limit on resident memory, and none on the time of several processes.
  void check_usage() {
    if (limits.resident_bytes == 0 && limits.shared_time == nullptr) return;
    const ProcessUsage usage = usage_of(child);
    if (usage.address_space_bytes != 0) last_usage = usage;
    if (limits.resident_bytes != 0 && usage.peak_resident_bytes > limits.resident_bytes)
      kill_for(Outcome::kOutOfMemory);
    if (charge_up_to(usage.cpu_time)) kill_for(Outcome::kOutOfSharedTime);
  }

  // The waiting time is sampled at each tick, so that the channel's calls need not read a clock. If
  // the grader is suspended with Ctrl-Z, the whole pause counts as one tick.
  void watch_until_end() {
    // Without pidfd_open, the child's end is noticed at the next tick.
    const Descriptor end(static_cast<int>(syscall(__NR_pidfd_open, child, 0)));
    // A child that stays awake meets its limit on processor time first, if the machine lets it run.
    Clock::duration waited_while_awake{};
    Clock::duration waited_otherwise{};
    Clock::time_point next_tick = Clock::now() + kTick;
    while (!has_ended(child, WNOHANG)) {
      std::array<pollfd, 2> events = {{{output.get(), POLLIN, 0}, {end.get(), POLLIN, 0}}};
      poll(events.data(), events.size(), kTick.count());
      if (events[0].revents != 0) capture_output();
      if (Clock::now() < next_tick) continue;
      next_tick = Clock::now() + kTick;
      check_usage();
      // On a busy machine, a child may sleep only because the grader has not got round to it.
      const pid_t thread = waiter.load(std::memory_order_relaxed);
      if (limits.waiting_seconds == 0 || thread == 0 || is_own_thread_runnable(thread)) continue;
      Clock::duration& waited = last_usage.is_awake ? waited_while_awake : waited_otherwise;
      waited += kTick;
      if (waited >= std::chrono::seconds(limits.waiting_seconds))
        kill_for(last_usage.is_awake ? Outcome::kStalled : Outcome::kOutOfTime);
    }
  }

  void reap() {
    while (capture_output()) {
    }
    int status = 0;
    rusage usage{};
    wait4(child, &status, 0, &usage);

    const std::lock_guard lock(mutex);
    outcome.end = WIFEXITED(status) ? Outcome::kExited : Outcome::kSignalled;
    outcome.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    outcome.peak_bytes = static_cast<uint64_t>(usage.ru_maxrss) * 1024;
    const int signal = WIFEXITED(status) ? 0 : outcome.code;
    const auto cpu_time = duration_of(usage.ru_utime) + duration_of(usage.ru_stime);
    const bool used_up_cpu_time =
        limits.cpu_seconds > 0 && cpu_time >= std::chrono::seconds(limits.cpu_seconds - 1);
    const bool used_up_shared_time = charge_up_to(cpu_time);
    if (killed_for && (signal == SIGKILL || killed_for == Outcome::kFlooded)) {
      outcome.end = *killed_for;
    } else if (signal == SIGXCPU || (signal == SIGKILL && used_up_cpu_time)) {
      // A loop that ignores failed allocations fills its address space, and then spins.
      const bool is_full =
          limits.memory_bytes != 0 && last_usage.address_space_bytes > limits.memory_bytes / 4 * 3;
      outcome.end = is_full ? Outcome::kOutOfMemory : Outcome::kOutOfTime;
      outcome.code = SIGXCPU;
    } else if (used_up_shared_time && outcome.succeeded()) {
      outcome.end = Outcome::kOutOfSharedTime;
    }
  }

  void run_watcher(const Command& command, std::promise<void> started) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, nullptr);
    DescriptorPair lifeline;
    {
      const Cleanup ending(Cleanup::kProcesses, [this] { kill_and_wait(); });
      try {
        lifeline = make_pipe();
        start(command, lifeline);
      } catch (...) {
        started.set_exception(std::current_exception());
        return;
      }
      started.set_value();
      watch_until_end();
    }
    shutdown(channel.get(), SHUT_RDWR);
    reap();
  }

  Outcome join() {
    if (watcher.joinable()) watcher.join();
    return outcome;
  }
};

Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  state_->limits = command.limits;
  std::promise<void> started;
  std::future<void> start = started.get_future();
  state_->watcher = std::thread(&State::run_watcher, state_.get(), command, std::move(started));
  try {
    start.get();
  } catch (...) {
    state_->join();
    throw;
  }
}

Process::~Process() {
  state_->kill_for(Outcome::kStopped);
  if (state_->watcher.joinable()) state_->watcher.join();
}

bool Process::receive(std::span<std::byte> bytes) {
  const WaitScope waiting(state_->waiter);
  while (!bytes.empty()) {
    const ssize_t count = recv(state_->channel.get(), bytes.data(), bytes.size(), MSG_WAITALL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool Process::send(std::span<const std::byte> bytes, int descriptor_to_pass) {
  const WaitScope waiting(state_->waiter);
  const int channel = state_->channel.get();
  while (!bytes.empty()) {
    const ssize_t count =
        send_with_descriptor(channel, bytes.data(), bytes.size(), descriptor_to_pass);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    descriptor_to_pass = -1;
    bytes = bytes.subspan(count);
  }
  return true;
}

int Process::channel() const { return state_->channel.get(); }

void Process::renew_output_limit() { state_->recent_output = 0; }

Outcome Process::wait() {
  const WaitScope waiting(state_->waiter);
  shutdown(state_->channel.get(), SHUT_RDWR);
  return state_->join();
}

Outcome Process::stop() {
  state_->kill_for(Outcome::kStopped);
  return state_->join();
}

}  // namespace warplab
