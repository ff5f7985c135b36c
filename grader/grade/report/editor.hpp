// Findings in the form that compilers use, `file:line: error: message`, which editors can mark.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

// A finding has one line for its first site, and a note for each other site and for its fix. One
// with no site is given at the top of `file`.
std::string render_for_editor(const RunReport& report, const std::string& file);
std::string render_for_editor(const LabReport& lab);

}  // namespace warplab
