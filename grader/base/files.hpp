// Reads and writes whole files, and makes scratch folders. On failure these throw Fault, which
// names the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/cleanup.hpp"

namespace warplab {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

// Reads a source file as plain UTF-8. Returns "" instead of throwing if it is not a readable
// regular file of at most 16 MiB.
std::string read_source_or_empty(const fs::path& path);

// Replaces the file in one step, so that a reader never sees half of it.
void write_file(const fs::path& path, std::string_view text);

// Compares the paths as text, without following links. A folder is inside itself.
bool is_inside(const fs::path& path, const fs::path& folder);

// The folder's entries that have this extension, such as ".cu", sorted by name. A folder that does
// not exist has none.
std::vector<fs::path> files_with_extension(const fs::path& folder, std::string_view extension);

// Makes the folder and its parents, unless they exist.
void make_folders(const fs::path& path);

// A temporary folder. It is removed with its contents when this object is destroyed, or when the
// grader is interrupted.
class ScratchFolder {
 public:
  ScratchFolder();  // inside the system's temporary folder
  explicit ScratchFolder(const fs::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Cleanup removal_;
};

}  // namespace warplab
