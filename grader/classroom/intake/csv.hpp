// Reads and writes CSV, and tolerates what spreadsheets and people do to it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace warplab::classroom {

using Cells = std::vector<std::string>;

struct Table {
  std::vector<Cells> rows;    // blank rows too, so that row numbers match a spreadsheet's
  std::vector<size_t> lines;  // the line on which each row starts
  bool is_whole = true;       // false if the next row has a quotation mark out of place
};

// Lines end with LF.
Table parse_csv(std::string_view text, char separator);

struct Spreadsheet {
  Table table;
  size_t header = 0;  // the index of the header row
  int known = 0;      // how many of its titles have a meaning
};

// Reads a file in `encoding`, unless it has a byte-order mark. It picks the separator and the
// header row for which `count_known` recognises the most titles. Throws Fault.
Spreadsheet read_spreadsheet(const fs::path& file, const std::string& encoding,
                             const std::function<int(const Cells&)>& count_known);

// Counts the row's cells, without the empty ones at its end.
size_t filled_width(const Cells& row);

// Spreadsheets keep a cell as text with ="007" or '007, and may turn 123 into 123.0.
std::string as_identifier(std::string cell);

// Accepts a decimal point or a decimal comma, but no sign.
std::optional<double> as_number(const std::string& cell);

// Formats a row with its line end. A cell that a spreadsheet would take for a formula gets an
// apostrophe in front.
std::string csv_line(const Cells& cells);

}  // namespace warplab::classroom
