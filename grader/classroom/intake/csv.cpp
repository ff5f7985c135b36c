// No CSV library is packaged by both Debian and conda-forge, so the few rules are here.
#include "classroom/intake/csv.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab::classroom {
namespace {

void skip_spaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

bool ends_cell(std::string_view rest, char separator) {
  return rest.empty() || rest[0] == separator || rest[0] == '\n';
}

// `text` starts after the opening quotation mark. Stray marks, as in "Robert "Bob" Lee", are
// accepted, as spreadsheets accept them. But a cell that has stray marks and spans several lines
// has probably swallowed other rows, and is rejected.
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
  for (size_t line = 1; !text.empty();) {
    const std::string_view rest = text;
    Cells row;
    for (bool more = !text.starts_with('\n'); more;) {
      const std::optional<std::string> cell = take_cell(text, separator);
      if (!cell) return {table.rows, table.lines, false};
      row.push_back(one_line(*cell));
      more = text.starts_with(separator);
      if (more) text.remove_prefix(1);
    }
    text.remove_prefix(std::min<size_t>(text.size(), 1));
    table.rows.push_back(std::move(row));
    table.lines.push_back(line);
    line += std::ranges::count(rest.substr(0, rest.size() - text.size()), '\n');
  }
  return table;
}

Spreadsheet read_spreadsheet(const fs::path& file, const std::string& encoding,
                             const std::function<int(const Cells&)>& count_known) {
  constexpr uintmax_t kLargest = 16 << 20;
  constexpr size_t kMostTitleRows = 30;
  std::error_code error;
  if (fs::is_regular_file(file, error) && fs::file_size(file, error) > kLargest)
    throw Fault(file.string() + " is too large: over 16 MiB");
  const std::string bytes = read_file(file);
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0"))
    throw Fault(file.string() + " is a workbook; save it as CSV");

  const std::optional<std::string> decoded = decode(bytes, encoding);
  if (!decoded || decoded->find('\0') != std::string::npos) {
    throw Fault(
        fmt::format("{} is not text in the encoding {}. Save it as \"CSV UTF-8\", or name its "
                    "encoding, as in --encoding windows-1252",
                    file.string(), encoding));
  }
  const std::string text = with_plain_line_ends(*decoded);
  Spreadsheet best{parse_csv(text, ',')};
  for (const char separator : {',', ';', '\t', '|'}) {
    const Table table = parse_csv(text, separator);
    for (size_t row = 0; row < std::min(table.rows.size(), kMostTitleRows); ++row) {
      const int known = count_known(table.rows[row]);
      if (known > best.known) best = {table, row, known};
    }
  }
  if (!best.table.is_whole) {
    throw Fault(fmt::format("{}, row {}: a quotation mark is out of place or never closed",
                            file.string(), best.table.rows.size() + 1));
  }
  return best;
}

size_t filled_width(const Cells& row) {
  size_t width = row.size();
  while (width > 0 && row[width - 1].empty()) --width;
  return width;
}

std::string as_identifier(std::string cell) {
  if (cell.size() > 2 && cell.starts_with("=\"") && cell.ends_with('"'))
    cell = cell.substr(2, cell.size() - 3);
  if (cell.starts_with('\'')) cell.erase(0, 1);
  const size_t mark = cell.find_first_of(".,");
  if (mark != std::string::npos && is_digits(cell.substr(0, mark)) &&
      (cell.substr(mark + 1) == "0" || cell.substr(mark + 1) == "00"))
    cell.resize(mark);
  return cell;
}

std::optional<double> as_number(const std::string& cell) {
  const Cells parts = split_at(replace_all(as_identifier(cell), ",", "."), '.');
  if (parts.size() > 2 || !std::ranges::all_of(parts, is_digits)) return std::nullopt;
  return std::strtod(join_with(parts, ".").c_str(), nullptr);
}

std::string csv_line(const Cells& cells) {
  Cells written;
  for (const std::string& cell : cells) {
    const std::string text = without_formulas(one_line(cell));
    const bool plain = text.find_first_of(",;\"") == std::string::npos;
    written.push_back(plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"');
  }
  return join_with(written, ",") + "\n";
}

}  // namespace warplab::classroom
