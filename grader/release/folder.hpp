// Writes a release into a folder, or updates an earlier one. A manifest in the folder lists what
// was written, so that a later release can tell the kit's files from other people's work.
#pragma once

#include <set>
#include <vector>

#include "base/archives.hpp"
#include "course/kit.hpp"

namespace warplab {

struct FolderChanges {
  int written = 0;
  int removed = 0;
  std::vector<fs::path> kept;  // left as they are, although the kit's version has changed
};

class ReleaseFolder {
 public:
  // Writes nothing. Throws Fault unless `path` is new, empty, or an earlier release of this `kind`.
  ReleaseFolder(const Kit& kit, fs::path path, std::string kind);

  // The ids of the labs that were released here before.
  const std::set<std::string>& labs() const { return labs_; }

  // Never replaces or removes a kernel.cu, or a file that was changed here. A lab among `labs` that
  // has no new files keeps its old ones.
  FolderChanges update(const FileTree& files, const std::set<std::string>& labs);

 private:
  void read_manifest();
  void write_manifest() const;
  bool is_replaceable(const fs::path& name) const;
  void update_file(const fs::path& name, const FileEntry& file, FolderChanges& changes);
  void remove_file(const fs::path& name, FolderChanges& changes);

  fs::path path_;
  std::string kind_;
  std::set<std::string> labs_;
  std::map<fs::path, std::string> checksums_;
};

}  // namespace warplab
