// A child for the sandbox's tests. Its first argument says what to do; where that is something
// that the sandbox may refuse, it prints "allowed" or "refused".
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <thread>

#include "base/sandbox/process.hpp"

namespace warplab {
namespace {

bool can_fork() {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  return child > 0;
}

bool can_start_thread() {
  std::thread([] {}).join();
  return true;
}

bool holds_other_descriptors() {
  for (int descriptor = 3; descriptor < 256; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) >= 0) return true;
  }
  return false;
}

bool can_connect(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return connect(socket(AF_UNIX, SOCK_STREAM, 0), reinterpret_cast<sockaddr*>(&address),
                 sizeof address) == 0;
}

// Sets one of the parent's limits to what it already is.
bool can_limit_parent() {
  rlimit limit{};
  return prlimit(getppid(), RLIMIT_CORE, nullptr, &limit) == 0 &&
         prlimit(getppid(), RLIMIT_CORE, &limit, nullptr) == 0;
}

bool has_privileges() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
  syscall(SYS_capget, &header, sets);
  return (sets[0].permitted & ~CAP_TO_MASK(CAP_DAC_OVERRIDE)) != 0 || sets[1].permitted != 0;
}

void echo() {
  std::vector<char> bytes(1 << 16);
  ssize_t count = 0;
  while ((count = read(3, bytes.data(), bytes.size())) > 0) {
    if (send(3, bytes.data(), count, 0) != count) return;
  }
}

void spin() {
  for (volatile bool going = true; going;) {
  }
}

// Takes no notice when an allocation fails.
void leak() {
  for (;;) {
    if (auto* volatile page = static_cast<char*>(std::malloc(4096))) *page = 1;
  }
}

void flood() {
  while (std::puts("a line of output") >= 0) {
  }
}

// Plays the grader, with a tool that has a child of its own. It sends its parent its own process
// id and that grandchild's.
void be_grader() {
  clean_up_on_interrupt();
  const ScratchFolder scratch;
  Process tool(
      {.arguments = {"sh", "-c", "sleep 600 & printf '%10d' $! >&3; wait"}, .has_channel = true});
  std::string grandchild(10, ' ');
  tool.receive(std::as_writable_bytes(std::span(grandchild)));
  dprintf(3, "%10d%s", getpid(), grandchild.c_str());
  tool.wait();
}

}  // namespace
}  // namespace warplab

int main(int count, char** arguments) {
  using namespace warplab;
  const std::string job = arguments[1];
  const char* path = count > 2 ? arguments[2] : "";
  const std::map<std::string, std::function<bool()>> attempts = {
      {"fork", can_fork},
      {"thread", can_start_thread},
      {"descriptors", holds_other_descriptors},
      {"leave-group", [] { return setpgid(0, 0) == 0; }},
      {"outlive", [] { return prctl(PR_SET_PDEATHSIG, 0) == 0; }},
      {"signal-parent", [] { return kill(getppid(), 0) == 0; }},
      {"signal-self", [] { return kill(getpid(), 0) == 0; }},
      {"socket", [] { return socket(AF_INET, SOCK_STREAM, 0) >= 0; }},
      {"environment", [] { return std::getenv("PATH") != nullptr; }},
      {"write", [&] { return open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) >= 0; }},
      {"read", [&] { return open(path, O_RDONLY) >= 0; }},
      {"touch", [&] { return utimensat(AT_FDCWD, path, nullptr, 0) == 0; }},
      {"truncate", [&] { return truncate(path, 0) == 0; }},
      {"connect", [&] { return can_connect(path); }},
      {"datagram", [] { return socket(AF_UNIX, SOCK_DGRAM, 0) >= 0; }},
      {"token", [] { return std::getenv("TOKEN_OF_THE_TEST") != nullptr; }},
      {"limit-parent", can_limit_parent},
      {"privileges", has_privileges},
      {"kill-self", [] { return std::raise(SIGTERM) == 0 || kill(getpid(), SIGKILL) == 0; }},
      {"stop-self", [] { return std::raise(SIGSTOP) == 0; }},
      {"remove", [&] { return unlink(path) == 0; }},
  };
  const std::map<std::string, std::function<void()>> acts = {
      {"echo", echo},
      {"spin", spin},
      {"leak", leak},
      {"flood", flood},
      {"grader", be_grader},
      {"sleep", pause},
      {"crash", [] { std::raise(SIGSEGV); }},
      {"hoard", [] { std::printf("%zu", std::vector<char>(size_t{1} << 30).size()); }},
  };
  if (attempts.contains(job)) {
    std::fputs(attempts.at(job)() ? "allowed" : "refused", stdout);
  } else {
    acts.at(job)();
  }
}
