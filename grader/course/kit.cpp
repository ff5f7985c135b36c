#include "course/kit.hpp"

#include <unistd.h>

#include "base/fault.hpp"
#include "base/variables.hpp"
#include "kit_location.hpp"

namespace warplab {
namespace {

fs::path path_in_variable(const char* name) {
  const std::string value = variable_or(name);
  return value.empty() ? fs::path() : fs::absolute(value);
}

bool is_kit(const fs::path& root) {
  std::error_code error;
  return fs::exists(root / "common/include/warplab/gpu.hpp", error);
}

// A checkout that can be written to keeps its own cache. Otherwise the user's cache folder is used.
fs::path find_cache(const fs::path& root, bool installed) {
  if (fs::path chosen = path_in_variable("WARPLAB_CACHE"); !chosen.empty()) return chosen;

  fs::path own = root / ".cache";
  std::error_code error;
  if (!installed && access((fs::exists(own, error) ? own : root).c_str(), W_OK) == 0) return own;

  if (const fs::path caches = path_in_variable("XDG_CACHE_HOME"); !caches.empty()) {
    return caches / "warplab";
  }
  if (const fs::path home = path_in_variable("HOME"); !home.empty()) return home / ".cache/warplab";
  throw Fault("there is no HOME: set WARPLAB_CACHE to a folder for builds");
}

}  // namespace

Kit find_kit() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (error) throw system_fault("cannot find the running program", error.value());

  const fs::path folder = program.parent_path();
  const fs::path build = folder.parent_path().parent_path();
  const bool installed = is_kit(folder / WARPLAB_ROOT_FROM_BIN);
  const fs::path root = fs::weakly_canonical(
      installed ? folder / WARPLAB_ROOT_FROM_BIN : build / WARPLAB_ROOT_FROM_BUILD, error);
  if (error || !is_kit(root)) {
    throw Fault("cannot find the kit's files from " + program.string() +
                ": run it where it was built or installed, or through ./warplab");
  }
  const fs::path libraries =
      installed ? folder / WARPLAB_LIBRARY_FROM_BIN : build / "common/runtime";
  return {.root = root,
          .common = (!installed && is_kit(build) ? build : root) / "common",
          .runtime_library = libraries.lexically_normal() / "libwarplab_runtime.a",
          .cache = find_cache(root, installed),
          .installed = installed};
}

}  // namespace warplab
