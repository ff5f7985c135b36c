#include "course/kit.hpp"

#include <unistd.h>

#include <cstdlib>

#include "kit_location.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

fs::path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? fs::absolute(value) : fs::path();
}

fs::path find_cache(const fs::path& root) {
  if (fs::path chosen = path_in_variable("WARPLAB_CACHE"); !chosen.empty()) return chosen;

  fs::path own = root / ".cache";
  std::error_code error;
  if (access((fs::exists(own, error) ? own : root).c_str(), W_OK) == 0) return own;

  if (const fs::path caches = path_in_variable("XDG_CACHE_HOME"); !caches.empty()) {
    return caches / "warplab";
  }
  if (const fs::path home = path_in_variable("HOME"); !home.empty()) return home / ".cache/warplab";
  throw Fault("cannot write to " + own.string() + ": set WARPLAB_CACHE to a folder for builds");
}

}  // namespace

Kit find_kit() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (error) throw system_fault("cannot find the running program", error.value());

  const fs::path build = program.parent_path().parent_path().parent_path();
  const fs::path root = fs::weakly_canonical(build / WARPLAB_ROOT_FROM_BUILD, error);
  if (error || !fs::exists(root / "common/include/warplab/gpu.hpp", error)) {
    throw Fault("cannot find the kit's files from " + program.string() +
                ": run it where it was built, or through ./warplab");
  }
  return {.root = root,
          .runtime_library = build / "common/runtime/libwarplab_runtime.a",
          .cache = find_cache(root)};
}

}  // namespace warplab
