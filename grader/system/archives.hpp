// Files, to and from archives. The same files always give the same bytes. All throw Fault.
#pragma once

#include <map>
#include <string>

#include "system/files.hpp"

namespace warplab {

struct FileEntry {
  std::string bytes;
  bool executable = false;
};

using FileTree = std::map<fs::path, FileEntry>;  // by relative path

std::string to_zip(const FileTree& files);
std::string to_tar_gz(const FileTree& files);

// Its plain files.
FileTree read_tar_gz(const fs::path& file);

// As `gzip | uuencode -m` prints it: base64, between a first and a last line that are not.
std::string to_gzip_base64(std::string bytes);

}  // namespace warplab
