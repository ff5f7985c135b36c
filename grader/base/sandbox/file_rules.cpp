#include "base/sandbox/file_rules.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/sandbox/software.hpp"

namespace warplab {
namespace {

// Later versions of Landlock added these, and Debian 12's header lacks most of them.
constexpr uint64_t kMoveBetweenFolders = 1 << 13;      // version 2
constexpr uint64_t kTruncate = 1 << 14;                // version 3
constexpr uint64_t kAbstractSocketsAndSignals = 0b11;  // version 6

// The kernel's landlock_ruleset_attr, with the fields that older headers lack.
struct RulesetAttributes {
  uint64_t files = 0;
  uint64_t network = 0;  // left to seccomp, which covers more than TCP
  uint64_t scoped = 0;
};

constexpr uint64_t kFirstVersionRights = kMoveBetweenFolders - 1;
constexpr uint64_t kRead =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr uint64_t kOverwrite = LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
constexpr uint64_t kRightsOfAFile = (kRead | kOverwrite) & ~LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kMakeDevices = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

long landlock_version() {
  return syscall(__NR_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

// Returns the device files of NVIDIA and AMD cards, and the one through which WSL reaches either.
std::vector<fs::path> gpu_devices() {
  std::vector<fs::path> devices = {"/dev/kfd", "/dev/dri", "/dev/dxg"};
  std::error_code error;
  for (const fs::path& device : fs::directory_iterator("/dev", error)) {
    if (device.filename().string().starts_with("nvidia")) devices.push_back(device);
  }
  return devices;
}

}  // namespace

bool FileRules::available() { return landlock_version() >= 1; }

FileRules::FileRules(const Command& command, const fs::path& program) {
  const long version = landlock_version();
  if (version < 1) return;

  handled_rights_ = kFirstVersionRights | (version >= 2 ? kMoveBetweenFolders : 0) |
                    (version >= 3 ? kTruncate : 0);
  const RulesetAttributes attributes{.files = handled_rights_,
                                     .scoped = version >= 6 ? kAbstractSocketsAndSignals : 0};
  // An older kernel accepts the longer structure if the fields that it does not know are zero.
  ruleset_ = Descriptor(
      static_cast<int>(syscall(__NR_landlock_create_ruleset, &attributes, sizeof attributes, 0)));

  for (const auto& paths : {installation_paths(program), software_folders(), command.readable}) {
    for (const fs::path& path : paths) allow(path.c_str(), kRead);
  }
  for (const char* path : {"/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d",
                           "/etc/localtime", "/dev/zero", "/dev/urandom"})
    allow(path, kRead);
  allow("/etc/nvcc.profile", kRead);  // Debian's and Ubuntu's nvcc keep their settings here
  allow("/dev/null", kRead | kOverwrite);
  if (!command.folder.empty()) allow(command.folder.c_str(), ~kMakeDevices);

  if (command.role != Command::kGpuHost) return;
  // Landlock still keeps another process's memory, environment and descriptors out of reach.
  for (const char* path : {"/proc", "/sys"}) allow(path, kRead);
  for (const fs::path& device : gpu_devices()) allow(device.c_str(), kRead | kOverwrite);
  needs_proc_self_ = true;
}

// Errors are ignored, since a missing rule only makes the sandbox stricter.
void FileRules::allow(const char* path, uint64_t rights) const {
  const Descriptor place(open(path, O_PATH | O_CLOEXEC));
  struct stat status = {};
  if (fstat(place.get(), &status) != 0) return;
  const landlock_path_beneath_attr rule{
      .allowed_access =
          rights & handled_rights_ & (S_ISDIR(status.st_mode) ? handled_rights_ : kRightsOfAFile),
      .parent_fd = place.get()};
  syscall(__NR_landlock_add_rule, ruleset_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

bool FileRules::apply() const {
  if (handled_rights_ == 0) return true;
  // The CUDA driver names its threads through /proc/self, and fails to start if it cannot. The rule
  // is added here because only in the child does "self" mean the child.
  if (needs_proc_self_) allow("/proc/self", kRead | kOverwrite);
  return syscall(__NR_landlock_restrict_self, ruleset_.get(), 0) == 0;
}

}  // namespace warplab
