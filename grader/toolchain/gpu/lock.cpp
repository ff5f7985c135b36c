#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/fault.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {

Descriptor lock_gpu(const Gpu& gpu) {
  // The lock is not in TMPDIR, which differs from job to job. It is a folder, because any user can
  // open and lock one of those.
  const std::string path = "/tmp/warplab-gpu-" + gpu.place;
  if (mkdir(path.c_str(), 0755) == 0) chmod(path.c_str(), 0755);  // whatever the umask
  Descriptor lock(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (lock.get() < 0 || flock(lock.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw system_fault("cannot lock " + path);
  }
  return lock;
}

}  // namespace warplab
