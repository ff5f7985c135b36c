// The handouts as a static site, which needs no server, no network and no script.
#pragma once

#include "release/allow_list.hpp"

namespace warplab {

// Makes a page for the introduction, for each lab's handout and for each lesson program, and an
// index.
FileTree handouts_site(const Kit& kit, const std::vector<Lab>& labs);

}  // namespace warplab
