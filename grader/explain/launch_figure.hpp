// The picture of a whole run: each launch's blocks, between the buffers that they read and write.
#pragma once

#include "explain/svg.hpp"
#include "grade/run/traced.hpp"

namespace warplab::explain {

// On the page, launches and blocks can be picked.
Figure draw_launches(const TracedRun& run, bool on_page);

}  // namespace warplab::explain
