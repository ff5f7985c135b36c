#include "course/settings_editor.hpp"

#include <fmt/core.h>

#include <iomanip>
#include <optional>
#include <sstream>

#include "base/text.hpp"

namespace warplab {
namespace {

struct Assignment {
  std::string_view line;
  std::string_view before_key;  // such as "speed."
  std::string_view value;
};

std::optional<Assignment> find_assignment(std::string_view text, std::string_view key) {
  for (const std::string_view line : split_lines(text)) {
    const size_t equals = line.find_first_of("=#");
    const size_t start = line.find_first_not_of("= \t", equals);
    if (start == std::string_view::npos || line[equals] != '=') continue;
    std::string_view name = line.substr(0, equals);
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    const std::string_view before_key = name.substr(0, name.find_last_of(". \t") + 1);
    if (name.substr(before_key.size()) != key) continue;

    const bool is_quoted = line[start] == '"' || line[start] == '\'';
    const size_t end =
        is_quoted ? line.find(line[start], start + 1) + 1 : line.find_first_of(" \t#", start);
    return Assignment{line, before_key, line.substr(start, end - start)};
  }
  return std::nullopt;
}

}  // namespace

std::string toml_string(std::string_view text) {
  std::ostringstream quoted;
  quoted << std::quoted(printable(text));
  return quoted.str();
}

std::string with_value(std::string text, std::string_view key, std::string_view value,
                       std::string_view neighbour) {
  if (const std::optional<Assignment> old = find_assignment(text, key))
    return text.replace(old->value.data() - text.data(), old->value.size(), value);
  if (const std::optional<Assignment> other = find_assignment(text, neighbour)) {
    text.insert(other->line.data() - text.data() + other->line.size(),
                fmt::format("\n{}{} = {}", other->before_key, key, value));
  }
  return text;
}

}  // namespace warplab
