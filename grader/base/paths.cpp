#include "base/paths.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"

namespace warplab {

void check_output_path(std::string_view option, const std::string& path) {
  if (path.empty()) return;
  const fs::path file(path);
  for (const char* source : {".cu", ".cuh", ".hip", ".cpp", ".cc", ".c", ".hpp", ".h", ".toml"}) {
    if (file.extension() == source)
      throw Fault(
          fmt::format("{} takes the file to write, and {} looks like a source file", option, path));
  }
  if (fs::is_directory(file) || !fs::is_directory(fs::absolute(file).parent_path())) {
    throw Fault(fmt::format("cannot write {}: it must be a file in a folder that exists", path));
  }
}

fs::path for_display(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

}  // namespace warplab
