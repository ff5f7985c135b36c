#include "base/sandbox/system_call_filter.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "base/descriptor.hpp"
#include "base/fault.hpp"

namespace warplab {
namespace {

// Stands for the child's process id, which is not known until the filter is applied.
constexpr uint32_t kOwnId = 0x7ead5e1f;

// The kernel reads only the low half of an `int` argument, so the filter must do the same.
scmp_arg_cmp is(unsigned argument, uint32_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, 0xffffffff, value};
}

scmp_arg_cmp is_not(unsigned argument, uint32_t value) { return {argument, SCMP_CMP_NE, value, 0}; }

class Rules {
 public:
  Rules() : context_(seccomp_init(SCMP_ACT_ALLOW), seccomp_release) {
    if (!context_) throw Fault("cannot start a seccomp filter");
  }

  void refuse(std::initializer_list<const char*> calls, int error = EPERM) {
    for (const char* call : calls) add(call, error, nullptr);
  }

  void refuse_if(const char* call, const scmp_arg_cmp& condition) { add(call, EPERM, &condition); }

  // An older libseccomp knows no names for these, but all architectures number them alike.
  void refuse_numbers(std::initializer_list<int> numbers) {
    for (const int number : numbers)
      check(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(ENOSYS), number, 0, nullptr));
  }

  std::vector<sock_filter> compile() const {
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    if (file.get() < 0) throw system_fault("cannot compile the seccomp filter");
    check(seccomp_export_bpf(context_.get(), file.get()));
    const off_t bytes = lseek(file.get(), 0, SEEK_END);
    std::vector<sock_filter> program(bytes / sizeof(sock_filter));
    if (pread(file.get(), program.data(), bytes, 0) != bytes) {
      throw system_fault("cannot read the seccomp filter");
    }
    return program;
  }

 private:
  static void check(int status) {
    if (status < 0) throw system_fault("cannot compile the seccomp filter", -status);
  }

  void add(const char* call, int error, const scmp_arg_cmp* condition) {
    const int number = seccomp_syscall_resolve_name(call);
    if (number < 0) return;  // this architecture has no such call
    check(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), number,
                                 condition != nullptr ? 1 : 0, condition));
  }

  std::unique_ptr<void, decltype(&seccomp_release)> context_;
};

void forbid_new_processes(Rules& rules) {
  rules.refuse({"fork", "vfork", "unshare", "setns"});
  rules.refuse_if("clone", {0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0});
  // A filter cannot see clone3's flags. This error makes the C library fall back on clone.
  rules.refuse({"clone3"}, ENOSYS);
}

void forbid_detaching(Rules& rules) {
  rules.refuse({"setsid", "setpgid"});
  rules.refuse_if("prctl", is(0, PR_SET_PDEATHSIG));
  // A change of user or group would clear the parent-death signal as well.
  rules.refuse({"setuid", "setgid", "setreuid", "setregid", "setresuid", "setresgid", "setfsuid",
                "setfsgid"});
}

void forbid_controlling_other_processes(Rules& rules) {
  for (const char* call : {"kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"}) {
    rules.refuse_if(call, is_not(0, kOwnId));
  }
  rules.refuse({"tkill", "pidfd_send_signal", "pidfd_getfd", "ptrace", "process_vm_readv",
                "process_vm_writev"});
  for (const char* call : {"prlimit64", "sched_setscheduler", "sched_setparam", "sched_setattr"}) {
    rules.refuse_if(call, is_not(0, 0));
  }
  rules.refuse({"setpriority", "ioprio_set"});
  // A file's owner is sent signals, and TIOCSTI types into the user's shell.
  for (const uint32_t request : {F_SETOWN, F_SETOWN_EX}) rules.refuse_if("fcntl", is(1, request));
  for (const uint32_t request : {FIOSETOWN, SIOCSPGRP, TIOCSTI, TIOCSPGRP}) {
    rules.refuse_if("ioctl", is(1, request));
  }
}

void forbid_changing_limits(Rules& rules) {
  rules.refuse({"setrlimit"});
  rules.refuse_if("prlimit64", is_not(2, 0));  // reading the limits is allowed
}

// If student code cannot send itself these signals, they must come from the machine, and are never
// held against an answer.
void forbid_faking_an_outside_kill(Rules& rules) {
  std::vector<int> signals = {SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU};
  signals.insert(signals.end(), kSignalsFromOutside.begin(), kSignalsFromOutside.end());
  for (const int signal : signals) {
    for (const char* call : {"kill", "rt_sigqueueinfo"}) rules.refuse_if(call, is(1, signal));
    for (const char* call : {"tgkill", "rt_tgsigqueueinfo"}) rules.refuse_if(call, is(2, signal));
  }
  rules.refuse({"timer_create"});
}

// Landlock does not cover a file's attributes, truncation before Linux 6.2, the user's keyring,
// System V and POSIX IPC, or local sockets.
void forbid_what_landlock_misses(Rules& rules, Command::Role role) {
  rules.refuse({"truncate", "chown", "lchown", "fchown", "fchownat", "utime", "utimes", "futimesat",
                "utimensat", "setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr",
                "fremovexattr"});
  rules.refuse_numbers({452, 463, 466, 469});  // fchmodat2, setxattrat, removexattrat, file_setattr
  rules.refuse({"keyctl", "add_key", "request_key", "bpf", "perf_event_open", "userfaultfd",
                "inotify_add_watch", "fanotify_init"});
  rules.refuse({"shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl", "msgget",
                "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink"});
  if (role != Command::kCompiler)
    rules.refuse({"chmod", "fchmod", "fchmodat"});  // a linker needs them
  if (role != Command::kGpuHost) rules.refuse({"sched_setaffinity", "socket"});

  // A local socket could reach an SSH agent or a container engine. The CUDA driver only listens on
  // one, so it does not need connect.
  rules.refuse({"connect"});
  rules.refuse_if("socket", is_not(0, AF_UNIX));
  for (const char* call : {"socket", "socketpair"}) {
    // Datagrams need no connection. Local sockets take "raw" to mean the same.
    for (const int type : {SOCK_DGRAM, SOCK_RAW})
      rules.refuse_if(call, {1, SCMP_CMP_MASKED_EQ, 0xf, static_cast<uint64_t>(type)});
  }
}

void forbid_network(Rules& rules) {
  for (const uint32_t family : {AF_INET, AF_INET6, AF_PACKET, AF_VSOCK}) {
    rules.refuse_if("socket", is(0, family));
  }
  rules.refuse({"io_uring_setup"}, ENOSYS);  // it can open sockets without calling socket()
}

}  // namespace

SystemCallFilter::SystemCallFilter(const Command& command) {
  Rules rules;
  forbid_detaching(rules);
  forbid_controlling_other_processes(rules);
  forbid_network(rules);
  if (command.role != Command::kCompiler) {
    forbid_new_processes(rules);
    forbid_changing_limits(rules);
  }
  if (command.is_confined()) {
    forbid_faking_an_outside_kill(rules);
    forbid_what_landlock_misses(rules, command.role);
  }
  program_ = rules.compile();
}

bool SystemCallFilter::apply() {
  for (sock_filter& instruction : program_) {
    if (instruction.k == kOwnId) instruction.k = getpid();
  }
  const sock_fprog program{static_cast<unsigned short>(program_.size()), program_.data()};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace warplab
