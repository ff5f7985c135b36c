#include "course/data_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

// A line that has a comma is divided only at its commas, so that "1,5 2,5" is refused and not read
// as four numbers. A spreadsheet may leave empty cells at the end of a row.
std::vector<std::string> fields_of(std::string_view line) {
  line = line.substr(0, line.starts_with('%') ? 0 : line.find('#'));
  if (line.find(',') != std::string_view::npos) {
    line = line.substr(0, line.find_last_not_of(", \t") + 1);
    if (!line.empty()) return split_at(line, ',');
  }
  std::istringstream words{std::string(line)};
  return {std::istream_iterator<std::string>(words), {}};
}

std::vector<double> parse_numbers(const fs::path& file) {
  const std::string text = to_plain_utf8(read_file(file));
  std::vector<double> numbers;
  size_t line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++line_number;
    for (const std::string& field : fields_of(line)) {
      char* end = nullptr;
      numbers.push_back(std::strtod(field.c_str(), &end));
      const size_t length = end - field.c_str();
      if (length != 0 && field.find_first_not_of(" \t", length) == std::string::npos) continue;
      throw Fault(fmt::format(
          "{}:{}: '{:.40}' is not a number. Write numbers as 1.5, with spaces or commas between "
          "them, and start any other line with #",
          file.string(), line_number, printable(field)));
    }
  }
  return numbers;
}

}  // namespace

fs::path DataFiles::find(const std::string& name) const {
  const fs::path path = fs::path(name).lexically_normal();
  if (path.is_absolute() || std::ranges::count(path, fs::path("..")) != 0)
    throw Fault(fmt::format("it asks for the file '{}', which is not inside data/", name));
  for (const fs::path& folder : folders_) {
    if (fs::is_regular_file(folder / path)) return folder / path;
  }
  throw Fault(fmt::format("it asks for the file '{}', which the lab's data/ does not have", name));
}

const std::string& DataFiles::bytes_of(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (!bytes_.contains(name)) bytes_.emplace(name, read_file(find(name)));
  return bytes_.at(name);
}

const std::vector<double>& DataFiles::numbers_in(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (!numbers_.contains(name)) numbers_.emplace(name, parse_numbers(find(name)));
  return numbers_.at(name);
}

}  // namespace warplab
