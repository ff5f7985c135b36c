// Writes to standard output and standard error, with colour and progress only on a terminal.
#pragma once

#include <cstdio>
#include <string_view>

#include "grade/report/terminal.hpp"

namespace warplab {

bool is_terminal(std::FILE* stream);

// Has colour on a terminal, unless NO_COLOR is set.
Style style_for(std::FILE* stream);

// Flushes at once, so that the two streams and any child's output stay in order.
void print(std::FILE* stream, std::string_view text);

// Clears the progress line, and prints "warning: TEXT" on standard error.
void print_warning(std::string_view text);

// Shows one line that says what is going on, if standard error is a terminal. Each call replaces
// the last. Clear it before printing anything else.
void show_progress(std::string_view text);
void clear_progress();

// Does nothing but clear the progress line if standard output is not a terminal.
void clear_screen();

}  // namespace warplab
