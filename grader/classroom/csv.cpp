// No CSV library is packaged by both Debian and conda-forge, so the few rules are here.
#include "classroom/csv.hpp"

#include <algorithm>
#include <optional>

#include "classroom/names.hpp"
#include "system/text.hpp"

namespace warplab::classroom {
namespace {

void skip_spaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

bool ends_cell(std::string_view rest, char separator) {
  return rest.empty() || rest[0] == separator || rest[0] == '\n';
}

// `text` starts after the opening mark. People type "Robert "Bob" Lee", and spreadsheets take it;
// but among stray marks, a cell of several lines has probably swallowed rows.
std::optional<std::string> take_quoted(std::string_view& text, char separator) {
  std::string cell;
  bool has_strays = false;
  for (size_t mark = text.find('"'); mark != std::string_view::npos; mark = text.find('"')) {
    cell += text.substr(0, mark);
    text.remove_prefix(mark + 1);
    std::string_view rest = text;
    skip_spaces(rest);
    if (ends_cell(rest, separator)) {
      text = rest;
      if (has_strays && cell.find('\n') != std::string::npos) break;
      return cell;
    }
    cell += '"';
    if (text.starts_with('"'))
      text.remove_prefix(1);
    else
      has_strays = true;
  }
  return std::nullopt;
}

// Leaves `text` at what ends the cell.
std::optional<std::string> take_cell(std::string_view& text, char separator) {
  skip_spaces(text);
  if (text.starts_with('"')) {
    text.remove_prefix(1);
    return take_quoted(text, separator);
  }
  std::string cell(text.substr(0, text.find_first_of(std::string{separator, '\n'})));
  text.remove_prefix(cell.size());
  return cell;
}

bool starts_formula(char c) { return c == '=' || c == '+' || c == '-' || c == '@'; }

// Where the separator is a semicolon, a spreadsheet starts a new cell after each, quoted or not.
std::string without_formulas(const std::string& text) {
  if (text == "-") return text;  // Moodle's word for nothing
  std::string safe;
  bool at_start = true;
  for (const char c : text) {
    if (at_start && starts_formula(c)) safe += '\'';
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    safe += c;
  }
  return safe;
}

}  // namespace

Table parse_csv(std::string_view text, char separator) {
  Table table;
  while (!text.empty()) {
    Cells row;
    for (bool more = !text.starts_with('\n'); more;) {
      const std::optional<std::string> cell = take_cell(text, separator);
      if (!cell) return {table.rows, false};
      row.push_back(one_line(*cell));
      more = text.starts_with(separator);
      if (more) text.remove_prefix(1);
    }
    text.remove_prefix(std::min<size_t>(text.size(), 1));
    table.rows.push_back(std::move(row));
  }
  return table;
}

std::string csv_line(const Cells& cells) {
  Cells written;
  for (const std::string& cell : cells) {
    const std::string text = without_formulas(one_line(cell));
    const bool plain = text.find_first_of(",;\"") == std::string::npos;
    written.push_back(plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"');
  }
  return joined(written, ",") + "\n";
}

}  // namespace warplab::classroom
