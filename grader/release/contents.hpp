// The files of a release, before they are written anywhere.
#pragma once

#include <map>
#include <string>

#include "system/files.hpp"

namespace warplab {

struct ReleasedFile {
  std::string bytes;
  bool executable = false;
};

using ReleasedFiles = std::map<fs::path, ReleasedFile>;  // by relative path

}  // namespace warplab
