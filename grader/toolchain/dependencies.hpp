// Lists the files that a build has read, from the compilers' dependency files.
#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"

namespace warplab {

struct Dependencies {
  std::string contents;  // for a cache key: each file's name, real path and fingerprint
  std::string changes;   // each file's ctime, which reveals even an edit that was undone

  bool operator==(const Dependencies&) const = default;
};

// Describes the stage's preprocessed sources (.ii), and the present state of the files that its
// dependency files (.d) list. Returns nothing if one of those is missing.
std::optional<Dependencies> read_dependencies(const fs::path& stage);

}  // namespace warplab
