// Notices when files are saved. It compares their contents, because file events do not cross the
// mounts of WSL and containers, and modification times there are coarse.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace warplab {

class FileWatch {
 public:
  explicit FileWatch(const std::vector<fs::path>& paths);

  // The indices of the files that have changed. An editor may save in several steps, so a change
  // counts only once two polls in a row have seen the same text.
  std::vector<size_t> poll();

 private:
  struct File {
    fs::path path;
    std::string reported;
    std::string last_seen;
  };

  std::vector<File> files_;
};

}  // namespace warplab
