// What the commands share: from the user's choices to a grader's options, and where output goes.
#pragma once

#include <cstdio>

#include "cli/commands.hpp"
#include "report/terminal.hpp"
#include "score/grader.hpp"

namespace warplab {

// Looks for a GPU if the choices allow one. Throws Fault if they demand what the machine lacks.
GradeOptions grade_options(const Kit& kit, const GradingChoices& choices);

Style style_for(std::FILE* stream);
void print(std::FILE* stream, std::string_view text);

// One line on a terminal that says what is going on, and is gone before anything else is printed.
void show_progress(std::string_view text);
void clear_progress();

// Checked before any work is done, so that a slip cannot cost a source file or a long wait.
void check_json_path(const std::string& path);

// Short where it can be: relative to the working folder if it lies inside.
fs::path for_display(const fs::path& path);

}  // namespace warplab
