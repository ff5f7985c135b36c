// Released files, to and from archives. The same files always give the same bytes. All throw Fault.
#pragma once

#include "release/contents.hpp"

namespace warplab {

std::string to_zip(const ReleasedFiles& files);
std::string to_tar_gz(const ReleasedFiles& files);

// Its plain files.
ReleasedFiles read_tar_gz(const fs::path& file);

}  // namespace warplab
