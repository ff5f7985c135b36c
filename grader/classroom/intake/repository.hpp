// Reads the versions of a file from a student's Git repository, which is not trusted.
#pragma once

#include <ctime>
#include <vector>

#include "base/files.hpp"

namespace warplab::classroom {

struct Commit {
  std::string id;
  time_t time = 0;                 // the committer's
  bool is_oldest_fetched = false;  // by a shallow clone, so the file may be older than this commit
  std::string bytes;               // of the file; empty if it was deleted or cannot be read
};

// Returns the commits that changed the file, the newest first, or none if git fails. Git runs
// confined, and reads nothing of the repository but its objects and references.
std::vector<Commit> commits_of(const fs::path& repository, const std::string& path);

}  // namespace warplab::classroom
