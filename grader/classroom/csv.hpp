// Tables as CSV.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/files.hpp"

namespace warplab::classroom {

using Cells = std::vector<std::string>;

struct Table {
  std::vector<Cells> rows;    // blank ones too, so that they count as a spreadsheet's do
  std::vector<size_t> lines;  // on which each of them starts
  bool is_whole = true;       // else a quotation mark is out of place in the row after these
};

// Lines end with LF.
Table parse_csv(std::string_view text, char separator);

struct Spreadsheet {
  Table table;
  size_t header = 0;  // the row
  int known = 0;      // how many of its titles have a meaning
};

// A file as people save it. Its separator and its header are those under which `count_known` finds
// the most titles. Throws Fault.
Spreadsheet read_spreadsheet(const fs::path& file,
                             const std::function<int(const Cells&)>& count_known);

// Without the empty cells at its end.
size_t filled_width(const Cells& row);

// Spreadsheets keep a cell as text with ="007" or '007, and may turn 123 into 123.0.
std::string as_identifier(std::string cell);

// With a decimal point or a decimal comma, and no sign.
std::optional<double> as_number(const std::string& cell);

// With its line end. A cell that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_line(const Cells& cells);

}  // namespace warplab::classroom
