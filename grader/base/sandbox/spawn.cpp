#include "base/sandbox/spawn.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/fault.hpp"
#include "base/sandbox/confinement.hpp"
#include "base/sandbox/environment.hpp"
#include "base/sandbox/file_rules.hpp"
#include "base/sandbox/system_call_filter.hpp"

namespace warplab {
namespace {

constexpr int kChannel = 3;

// Everything that the child needs, prepared beforehand. Until the child calls exec it shares the
// grader's memory, so it may only make system calls.
struct ChildPlan {
  const Command& command;
  ChildDescriptors ends;
  pid_t grader = getpid();
  fs::path program;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::optional<FileRules> file_rules;
  std::optional<SystemCallFilter> filter;

  // The child writes these if it fails before exec.
  const char* volatile failed_step = nullptr;
  volatile int error = 0;
};

std::vector<char*> as_c_array(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

bool tie_to_grader(const ChildPlan& plan) {
  // Only the terminal's foreground group may read it, so a child that shares it stays in ours.
  if (!plan.command.shares_terminal && setpgid(0, 0) != 0) return false;
  return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == plan.grader;
}

bool connect_descriptors(const ChildPlan& plan) {
  // Each descriptor is first copied out of the way. If the grader has no standard input, say, one
  // of them may already have the number that another needs.
  const auto copy_above_channel = [](int descriptor) {
    return fcntl(descriptor, F_DUPFD, kChannel + 1);
  };
  const int channel = copy_above_channel(plan.ends.channel);
  if (!plan.command.shares_terminal) {
    const int output = copy_above_channel(plan.ends.output);
    const int nothing = copy_above_channel(open("/dev/null", O_RDONLY));
    if (dup2(nothing, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
        dup2(output, STDERR_FILENO) < 0) {
      return false;
    }
  }
  if (plan.command.has_channel && dup2(channel, kChannel) < 0) return false;

  const int first = plan.command.has_channel ? kChannel + 1 : kChannel;
  if (syscall(__NR_close_range, first, ~0U, 0) != 0) {  // new in Linux 5.9
    const long end = std::min(sysconf(_SC_OPEN_MAX), 65536L);
    for (int descriptor = first; descriptor < end; ++descriptor) close(descriptor);
  }
  return true;
}

// Never raises a limit that the grader itself is under.
bool lower_limit(decltype(RLIMIT_AS) resource, rlim_t soft, rlim_t hard) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit = {std::min(soft, limit.rlim_max), std::min(hard, limit.rlim_max)};
  return setrlimit(resource, &limit) == 0;
}

bool set_limits(const Command& command) {
  const ProcessLimits& limits = command.limits;
  const auto memory = command.role == Command::kGpuHost ? RLIMIT_DATA : RLIMIT_AS;
  const auto seconds = static_cast<rlim_t>(limits.cpu_seconds);
  return lower_limit(RLIMIT_CORE, 0, 0) &&
         (seconds == 0 || lower_limit(RLIMIT_CPU, seconds, seconds + 1)) &&
         (limits.memory_bytes == 0 ||
          lower_limit(memory, limits.memory_bytes, limits.memory_bytes)) &&
         (limits.file_bytes == 0 ||
          lower_limit(RLIMIT_FSIZE, limits.file_bytes, limits.file_bytes));
}

// If the grader runs as root, the child keeps only CAP_DAC_OVERRIDE, which it may need to reach a
// kit in a user's home. Landlock still limits what it can open, and no_new_privs stops exec from
// restoring the other capabilities.
bool drop_privileges() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (syscall(SYS_capget, &header, sets.data()) != 0) return false;
  const uint32_t kept = sets[0].permitted & CAP_TO_MASK(CAP_DAC_OVERRIDE);
  sets = {{{.effective = kept, .permitted = kept}}};
  return syscall(SYS_capset, &header, sets.data()) == 0;
}

void reset_signals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

void execute(const ChildPlan& plan) {
  // A program that was just copied is "busy" while another new child still holds it open.
  constexpr int kAttempts = 100;
  constexpr timespec kPause{.tv_sec = 0, .tv_nsec = 5'000'000};
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    execve(plan.program.c_str(), plan.arguments.data(), plan.environment.data());
    if (errno != ETXTBSY) return;
    nanosleep(&kPause, nullptr);
  }
}

// Returns only on failure, with the step that failed.
const char* become_child(ChildPlan& plan) {
  const Command& command = plan.command;
  if (!tie_to_grader(plan)) return "cannot keep hold of";
  if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) {
    return "cannot enter the folder for";
  }
  if ((plan.filter || plan.file_rules) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
    return "cannot confine";
  if (plan.file_rules && !plan.file_rules->apply()) return "cannot apply Landlock rules to";
  if (command.is_confined() && !drop_privileges()) return "cannot take privileges from";
  if (!connect_descriptors(plan)) return "cannot connect to";
  if (!set_limits(command)) return "cannot set limits on";
  if (plan.filter && !plan.filter->apply()) return "cannot apply a seccomp filter to";
  reset_signals();
  execute(plan);
  return "cannot run";
}

// Unlike fork, vfork costs the same however much memory the simulator holds.
[[gnu::noinline]] pid_t start_child(ChildPlan& plan) {
  // NOLINTNEXTLINE(bugprone-unsafe-functions): posix_spawn cannot confine the child
  const pid_t child = vfork();
  if (child == 0) {
    plan.failed_step = become_child(plan);
    plan.error = errno;
    _exit(EXIT_FAILURE);
  }
  return child;
}

}  // namespace

pid_t spawn(const Command& command, ChildDescriptors ends) {
  const std::string& name = command.arguments.at(0);
  const bool in_folder = name.find('/') != std::string::npos && !command.folder.empty();
  const std::optional<fs::path> program =
      find_program(in_folder ? (command.folder / name).string() : name);
  if (!program) throw Fault("cannot run " + name + ": there is no such program");

  const std::vector<std::string> environment = environment_for(command);
  ChildPlan plan{.command = command,
                 .ends = ends,
                 .program = *program,
                 .arguments = as_c_array(command.arguments),
                 .environment = as_c_array(environment)};
  if (command.role != Command::kTool && working_confinement().seccomp) plan.filter.emplace(command);
  if (command.is_confined() && working_confinement().landlock)
    plan.file_rules.emplace(command, *program);

  const pid_t child = start_child(plan);
  if (child < 0) throw system_fault("cannot start a process for " + name);
  if (plan.failed_step != nullptr) {
    waitpid(child, nullptr, 0);
    throw system_fault(std::string(plan.failed_step) + " " + name, plan.error);
  }
  return child;
}

}  // namespace warplab
