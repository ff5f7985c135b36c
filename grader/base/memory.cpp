#include "base/memory.hpp"

#include <algorithm>
#include <fstream>

namespace warplab {

uint64_t usable_memory(const fs::path& root) {
  uint64_t least = UINT64_MAX;
  std::ifstream system(root / "proc/meminfo");
  for (std::string word; system >> word;) {
    if (uint64_t kibibytes = 0; word == "MemAvailable:" && system >> kibibytes)
      least = kibibytes * 1024;
  }

  // Each line is "id:controllers:path". A limit on any group above the process's own binds it too.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    fs::path folder = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    for (const fs::path& step : fs::path(line.substr(line.find(":/") + 1))) {
      folder /= step.relative_path();
      uint64_t limit = 0;
      if (std::ifstream(folder / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit)
        least = std::min(least, limit);
    }
  }
  return least;
}

size_t jobs_that_fit(size_t cores, uint64_t bytes_each, uint64_t memory) {
  return std::clamp<uint64_t>(memory / bytes_each, 1, cores);
}

}  // namespace warplab
