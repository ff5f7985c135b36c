// GitHub Actions' workflow commands: lines such as "::error ...", which a step prints for the
// runner.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

// Annotates each lab's `file` with its findings, up to the number that GitHub shows for one step.
std::string to_annotations(const Report& report);

// Returns an annotation that belongs to no file.
std::string error_annotation(std::string_view title, std::string_view text);

// Wraps `text` for the log, so that the runner reads none of it as a command.
std::string without_commands(std::string_view text);

}  // namespace warplab
