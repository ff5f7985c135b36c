#include "classroom/csv.hpp"

#include <csv.h>

#include <utility>

#include "classroom/names.hpp"
#include "system/text.hpp"

namespace warplab::classroom {
namespace {

struct Reading {
  bool is_strict = true;
  Table table = {};
  Cells row = {};
};

void end_cell(void* bytes, size_t size, void* state) {
  Reading& reading = *static_cast<Reading*>(state);
  const std::string_view cell(static_cast<char*>(bytes), size);
  // Among stray quotation marks, a cell of several lines may have swallowed rows.
  if (!reading.is_strict && cell.find('\n') != std::string_view::npos)
    reading.table.is_whole = false;
  reading.row.push_back(one_line(cell));
}

void end_row(int /*terminator*/, void* state) {
  Reading& reading = *static_cast<Reading*>(state);
  if (reading.table.is_whole) reading.table.rows.push_back(std::exchange(reading.row, {}));
}

Table parse(std::string_view text, char separator, bool is_strict) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | (is_strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  Reading reading{is_strict};
  if (csv_parse(&parser, text.data(), text.size(), end_cell, end_row, &reading) != text.size() ||
      csv_fini(&parser, end_cell, end_row, &reading) != 0)
    reading.table.is_whole = false;
  csv_free(&parser);
  return std::move(reading.table);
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

// People type Robert "Bob" Lee, and spreadsheets take it.
Table parse_csv(std::string_view text, char separator) {
  Table table = parse(text, separator, true);
  return table.is_whole ? table : parse(std::string(text) + "\n", separator, false);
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
