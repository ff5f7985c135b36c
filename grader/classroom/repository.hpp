// Reads the versions of a file from a student's Git repository, which is not trusted.
#pragma once

#include <ctime>
#include <optional>
#include <vector>

#include "base/files.hpp"

namespace warplab::classroom {

struct Commit {
  std::string id;
  time_t time = 0;  // the committer's
};

// Git runs confined, and reads nothing of the repository but its objects and references.
class Repository {
 public:
  explicit Repository(const fs::path& folder);

  // Returns the commits that changed the file, the newest first, or none if git fails.
  std::vector<Commit> commits_of(const std::string& path) const;

  // Returns nothing if that commit has no such file.
  std::optional<std::string> file_at(const std::string& commit, const std::string& path) const;

 private:
  std::optional<std::string> git(std::vector<std::string> arguments) const;

  fs::path theirs_;  // the student's .git; empty if it has no usable history
  ScratchFolder ours_;
};

}  // namespace warplab::classroom
