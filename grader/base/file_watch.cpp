#include "base/file_watch.hpp"

namespace warplab {

FileWatch::FileWatch(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    const std::string text = read_source_or_empty(path);
    files_.push_back({path, text, text});
  }
}

std::vector<size_t> FileWatch::poll() {
  std::vector<size_t> changed;
  for (size_t i = 0; i < files_.size(); ++i) {
    File& file = files_[i];
    std::string text = read_source_or_empty(file.path);
    if (text == file.last_seen && text != file.reported) {
      file.reported = text;
      changed.push_back(i);
    }
    file.last_seen = std::move(text);
  }
  return changed;
}

}  // namespace warplab
