#include "classroom/csv.hpp"

#include <csv.h>

#include <utility>

#include "classroom/names.hpp"
#include "system/text.hpp"

namespace warplab::classroom {
namespace {

struct Reading {
  Table table;
  Cells row;
};

void end_cell(void* bytes, size_t size, void* reading) {
  static_cast<Reading*>(reading)->row.push_back(one_line({static_cast<char*>(bytes), size}));
}

void end_row(int /*terminator*/, void* reading) {
  auto& [table, row] = *static_cast<Reading*>(reading);
  table.rows.push_back(std::exchange(row, {}));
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
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  Reading reading;
  reading.table.is_whole =
      csv_parse(&parser, text.data(), text.size(), end_cell, end_row, &reading) == text.size() &&
      csv_fini(&parser, end_cell, end_row, &reading) == 0;
  csv_free(&parser);
  return std::move(reading.table);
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
