// When a file was committed, from a repository that is not trusted.
#pragma once

#include <ctime>
#include <optional>

#include "system/files.hpp"

namespace warplab::classroom {

struct Commit {
  std::string id;
  time_t time = 0;  // the committer's
};

// The last commit that changed `path`. Nothing unless it left `text` there, and git can tell.
std::optional<Commit> last_commit(const fs::path& repository, const std::string& path,
                                  const std::string& text);

}  // namespace warplab::classroom
