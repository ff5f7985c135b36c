// A report as Markdown, for a job's summary or a release's body.
#pragma once

#include "report/report.hpp"

namespace warplab {

// Short enough for either. Whatever comes from the student stands in code blocks.
std::string to_markdown(const Report& report);

}  // namespace warplab
