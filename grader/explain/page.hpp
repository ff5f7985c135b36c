// What `warplab explain` writes.
#pragma once

#include "explain/views.hpp"

namespace warplab::explain {

// One HTML file that needs nothing else. It opens at `start`. A `title` replaces the usual one.
std::string render_page(const TracedRun& run, const Viewpoint& start, const std::string& title);

// Whether `text` is such a page, and so may be overwritten unasked.
bool is_page(std::string_view text);

// One picture as an SVG file, which holds names from the source but none of its lines.
std::string render_figure(const TracedRun& run, const Viewpoint& point, const std::string& title);

}  // namespace warplab::explain
