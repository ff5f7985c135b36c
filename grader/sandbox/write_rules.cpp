#include "sandbox/write_rules.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

namespace warplab {
namespace {

// Later versions of Landlock added these, and Debian 12's header lacks the second.
constexpr uint64_t kMoveBetweenFolders = 1 << 13;
constexpr uint64_t kTruncate = 1 << 14;

long landlock_version() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

uint64_t rights_to_change_files(long version) {
  return LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
         LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
         LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
         LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
         LANDLOCK_ACCESS_FS_MAKE_SYM | (version >= 2 ? kMoveBetweenFolders : 0) |
         (version >= 3 ? kTruncate : 0);
}

}  // namespace

bool WriteRules::available() { return landlock_version() >= 1; }

WriteRules::WriteRules(const Command& command) {
  const long version = landlock_version();
  if (version < 1) return;

  const uint64_t everything = rights_to_change_files(version);
  const uint64_t overwrite = everything & (LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate);
  const landlock_ruleset_attr handled{.handled_access_fs = everything};
  ruleset_ = Descriptor(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));

  if (!command.folder.empty()) allow(command.folder, everything);
  allow("/dev/null", overwrite);
  if (command.role == Command::kGpuHost) {
    allow("/dev", everything);
    allow("/proc", overwrite);  // the CUDA driver fails to start unless it can name its threads
  }
}

void WriteRules::allow(const fs::path& path, uint64_t rights) const {
  const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
  const landlock_path_beneath_attr rule{.allowed_access = rights, .parent_fd = place.get()};
  // If this fails, the child only has one place fewer to write to.
  syscall(SYS_landlock_add_rule, ruleset_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

bool WriteRules::apply() const {
  return ruleset_.get() < 0 || syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) == 0;
}

}  // namespace warplab
