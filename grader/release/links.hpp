// Keeps a release's pages from linking to what it does not hold.
#pragma once

#include "base/archives.hpp"

namespace warplab {

// In each Markdown file, leaves only the text of a link whose target is not among the files.
void remove_dead_links(FileTree& files);

}  // namespace warplab
