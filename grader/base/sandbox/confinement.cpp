#include "base/sandbox/confinement.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/fault.hpp"
#include "base/sandbox/file_rules.hpp"
#include "base/sandbox/software.hpp"
#include "base/sandbox/system_call_filter.hpp"

namespace warplab {
namespace {

// `attempt` runs after fork() in a program with threads, so it may only make system calls.
template <typename Attempt>
bool succeeds_in_a_child(Attempt attempt) {
  const pid_t child = fork();
  if (child == 0) _exit(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && attempt() ? 0 : 1);
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
    throw system_fault("cannot start a process to try confinement");
  return status == 0;
}

// On some mounts, such as Docker Desktop's and WSL's /mnt/c, a Landlock rule matches nothing. The
// test is whether a child can open the grader, which lies beside the headers that compilers read.
bool landlock_works() {
  if (!FileRules::available()) return false;
  const fs::path grader = fs::read_symlink("/proc/self/exe");
  const FileRules rules({.role = Command::kCompiler, .readable = {grader.parent_path()}},
                        "/bin/sh");
  return succeeds_in_a_child([&] {
    // If the grader was replaced while it ran, its path no longer exists.
    return rules.apply() && (open(grader.c_str(), O_RDONLY) >= 0 || errno == ENOENT);
  });
}

// Under an emulator, installing a filter fails or crashes.
bool seccomp_works() {
  SystemCallFilter filter({.role = Command::kCompiler});
  return succeeds_in_a_child([&] { return filter.apply(); });
}

}  // namespace

const Confinement& working_confinement() {
  static const Confinement confinement{landlock_works(), seccomp_works()};
  return confinement;
}

std::optional<std::string> confinement_gap(const std::vector<fs::path>& secrets) {
  if (!working_confinement().seccomp)
    return "seccomp filters do not work here, as under an emulator, so a submission could reach "
           "the network and your other programs";
  if (!FileRules::available())
    return "this kernel offers no Landlock (Linux 5.13 or later, with it enabled), so a submission "
           "could read and write whatever you can";
  if (!working_confinement().landlock)
    return "Landlock does not work on the file system that holds the kit, so a submission could "
           "read and write whatever you can";

  for (const fs::path& folder : software_folders()) {
    std::error_code error;
    const fs::path readable = fs::canonical(folder, error);
    if (error) continue;
    for (const fs::path& secret : secrets) {
      if (is_inside(fs::weakly_canonical(fs::absolute(secret), error), readable))
        return secret.string() + " lies inside " + folder.string() +
               ", which submissions may read because it holds installed software";
    }
  }
  return std::nullopt;
}

}  // namespace warplab
