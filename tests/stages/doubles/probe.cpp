// A child for the sandbox's tests. Its first argument says what to do; where that is something
// that the sandbox may refuse, it prints "allowed" or "refused".
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <thread>

#include "sandbox/process.hpp"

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
      {"remove", [&] { return unlink(path) == 0; }},
  };
  const std::map<std::string, std::function<void()>> acts = {
      {"echo", echo},
      {"spin", spin},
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
