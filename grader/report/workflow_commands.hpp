// What a step of GitHub Actions prints for its runner to read.
#pragma once

#include "report/report.hpp"

namespace warplab {

// The findings, on the lines of each lab's `file`, and no more than one step may show.
std::string to_annotations(const Report& report);

// An error that belongs to no file.
std::string error_annotation(std::string_view title, std::string_view text);

// For the log: the runner takes none of `text` for a command.
std::string without_commands(std::string_view text);

}  // namespace warplab
