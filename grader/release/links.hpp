// Keeps a release's pages from linking to what it does not hold.
#pragma once

#include "release/contents.hpp"

namespace warplab {

// In each Markdown file, leaves only the text of a link whose target is not among the files.
void remove_dead_links(ReleasedFiles& files);

}  // namespace warplab
