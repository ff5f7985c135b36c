#include "base/descriptor.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "base/fault.hpp"

namespace warplab {

Descriptor make_memory_file(size_t bytes) {
  Descriptor file(memfd_create("warplab", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (file.get() < 0 || ftruncate(file.get(), static_cast<off_t>(bytes)) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw system_fault("cannot make a file in memory");
  }
  return file;
}

}  // namespace warplab
