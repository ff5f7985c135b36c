// Whole files and scratch folders. These throw Fault, naming the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "system/cleanup.hpp"

namespace warplab {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

// A source file as plain UTF-8; or "", and no Fault, if it is not a plain file of a sane size.
std::string text_to_quote(const fs::path& path);

// Replaces the file in one step, so that a reader never sees half of it.
void write_file(const fs::path& path, std::string_view text);

// By their names alone: links are not followed.
bool is_inside(const fs::path& path, const fs::path& folder);

// The folder's entries that have this extension, such as ".cu", sorted by name. A folder that does
// not exist has none.
std::vector<fs::path> files_with_extension(const fs::path& folder, std::string_view extension);

// Makes the folder and its parents, unless they exist.
void make_folders(const fs::path& path);

// Removed, with all that it holds, when its owner goes or the grader is interrupted.
class ScratchFolder {
 public:
  ScratchFolder();  // among the temporary files
  explicit ScratchFolder(const fs::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Cleanup removal_;
};

}  // namespace warplab
