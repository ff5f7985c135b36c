// Kills the children and removes the scratch folders when the grader is interrupted.
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/cleanup.hpp"
#include "base/sandbox/process.hpp"

namespace warplab {
namespace {

bool is_ignored(int signal) {
  struct sigaction action = {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void await_interrupt(sigset_t signals) {
  int signal = 0;
  sigwait(&signals, &signal);
  Cleanup::run_all_before_exit();

  // Dying of the signal itself tells a calling script to stop too.
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container is immune to its own signals
}

}  // namespace

void clean_up_on_interrupt() {
  std::signal(SIGCHLD, SIG_DFL);  // if it were left ignored, exit statuses would be lost

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  if (!is_ignored(SIGHUP)) sigaddset(&signals, SIGHUP);  // nohup ignores it
  // Every later thread inherits this mask, so the signals reach only the thread that awaits them.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(await_interrupt, signals).detach();
}

}  // namespace warplab
