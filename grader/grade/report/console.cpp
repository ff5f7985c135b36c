#include "grade/report/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/variables.hpp"

namespace warplab {

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && variable_or("TERM") != "dumb";
}

Style style_for(std::FILE* stream) {
  return {.colour = is_terminal(stream) && variable_or("NO_COLOR").empty()};
}

void print(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void print_warning(std::string_view text) {
  clear_progress();
  print(stderr, fmt::format("warning: {}\n", text));
}

void show_progress(std::string_view text) {
  if (is_terminal(stderr)) print(stderr, fmt::format("\r\033[K{:.78}", text));
}

void clear_progress() { show_progress(""); }

void clear_screen() {
  clear_progress();
  if (is_terminal(stdout)) print(stdout, "\033[H\033[2J");
}

}  // namespace warplab
