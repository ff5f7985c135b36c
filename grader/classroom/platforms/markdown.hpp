// A report as Markdown, for the summary of a GitHub Actions job or the body of a GitHub release.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

// The text is short enough for either. All that comes from the student is inside code blocks.
std::string to_markdown(const Report& report);

}  // namespace warplab
