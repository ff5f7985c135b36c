// The output of `warplab explain`: an interactive HTML page, or one SVG figure.
#pragma once

#include "explain/views.hpp"

namespace warplab::explain {

// Returns a self-contained HTML page that opens at `start`. An empty `title` gives the default one.
std::string render_page(const TracedRun& run, const Viewpoint& start, const std::string& title);

// Whether `text` is such a page, and so may be overwritten unasked.
bool is_page(std::string_view text);

// Returns one picture as an SVG file. It holds names from the source, but none of its lines.
std::string render_figure(const TracedRun& run, const Viewpoint& point, const std::string& title);

}  // namespace warplab::explain
