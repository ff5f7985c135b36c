// Tables as CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab::classroom {

using Cells = std::vector<std::string>;

struct Table {
  std::vector<Cells> rows;  // blank ones too, so that they count as a spreadsheet's do
  bool is_whole = true;     // else a quotation mark is out of place in the row after these
};

// Lines end with LF.
Table parse_csv(std::string_view text, char separator);

// With its line end. A cell that a spreadsheet would take for a formula gets an apostrophe.
std::string csv_line(const Cells& cells);

}  // namespace warplab::classroom
