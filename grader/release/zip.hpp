// A release as a zip archive.
#pragma once

#include "release/contents.hpp"

namespace warplab {

// The same files always give the same bytes. Throws Fault.
std::string to_zip(const ReleasedFiles& files);

}  // namespace warplab
