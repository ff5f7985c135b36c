// What the compilers of a build have read, by their own account.
#pragma once

#include <optional>
#include <string>

#include "system/files.hpp"

namespace warplab {

struct Dependencies {
  std::string contents;  // for a cache key: the name, the real path and a digest of each file
  std::string changes;   // when each last changed, which shows even an edit that was undone

  bool operator==(const Dependencies&) const = default;
};

// Of the files that the stage's dependency files (.d) list, as they are now, and of its
// preprocessed sources (.ii). Nothing if one of them cannot be read.
std::optional<Dependencies> read_dependencies(const fs::path& stage);

}  // namespace warplab
