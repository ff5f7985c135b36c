// Packs files into archives, and unpacks them. The same files always give the same bytes. Every
// function throws Fault on failure.
#pragma once

#include <clocale>
#include <map>
#include <string>

#include "base/files.hpp"

namespace warplab {

// Puts this thread in a UTF-8 locale, in which libarchive reads and writes a zip's names as UTF-8.
class Utf8Locale {
 public:
  Utf8Locale();
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale();

 private:
  locale_t own_;
  locale_t earlier_;
};

struct FileEntry {
  std::string bytes;
  bool executable = false;
};

using FileTree = std::map<fs::path, FileEntry>;  // by relative path

// Writes the files under `root`, and makes the folders that they need.
void write_tree(const fs::path& root, const FileTree& files);

std::string to_zip(const FileTree& files);
std::string to_tar_gz(const FileTree& files);

// Returns the regular files in the archive, and skips its links and folders.
FileTree read_tar_gz(const fs::path& file);

// Returns what `gzip | uuencode -m` would print: base64, between a header line and a trailer line.
std::string to_gzip_base64(std::string bytes);

}  // namespace warplab
