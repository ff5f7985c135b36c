#include "classroom/adjustments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/fault.hpp"
#include "classroom/csv.hpp"
#include "classroom/names.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

constexpr std::array<std::string_view, 5> kTitles = {"student", "lab", "due", "score", "reason"};

int count_titles(const Cells& row) {
  return static_cast<int>(std::ranges::count_if(row, [](const std::string& cell) {
    return std::ranges::count(kTitles, normalised_name(cell)) > 0;
  }));
}

// Unknown columns are the instructor's own notes. But if an expected column is missing as well, the
// unknown one is probably a typo.
std::map<std::string, size_t> columns_of(const Cells& header) {
  std::map<std::string, size_t> columns;
  for (size_t i = 0; i < header.size(); ++i) {
    const std::string title = normalised_name(header[i]);
    if (std::ranges::count(kTitles, title) > 0 && !columns.emplace(title, i).second)
      throw Fault(fmt::format("two columns are called '{}'", title));
  }
  for (const std::string_view title : kTitles) {
    if (columns.contains(std::string(title))) continue;
    if (title == "student" || title == "lab" || filled_width(header) > columns.size())
      throw Fault(fmt::format(
          "the header has no column '{}'. Its titles are student, lab, due, score and reason",
          title));
  }
  return columns;
}

// Finds a student by any identifier or by name, or a whole team by its login or its group.
std::vector<Row*> rows_named(const std::string& name, Gradebook& book) {
  if (name.empty()) throw Fault("it names no student");
  const std::string key = lower_case(name);
  const auto rows_where = [&](const auto& fits) {
    std::vector<Row*> rows;
    for (Row& row : book.rows) {
      if (fits(row)) rows.push_back(&row);
    }
    return rows;
  };
  std::vector<Row*> rows =
      rows_where([&](const Row& row) { return lower_case(row.student) == key; });
  if (rows.empty())
    rows = rows_where([&](const Row& row) { return lower_case(row.person.login) == key; });
  if (!rows.empty()) return rows;

  rows = rows_where([&](const Row& row) {
    const Person& person = row.person;
    for (const std::string& own :
         {person.email, person.id, person.canvas_id, person.sis_login, person.username}) {
      if (lower_case(own) == key) return true;
    }
    return std::ranges::count(spellings_of(person.name), normalised_name(name)) > 0;
  });
  if (rows.size() > 1)
    throw Fault(fmt::format("'{}' fits both {} and {}", name, rows[0]->student, rows[1]->student));
  if (rows.empty())
    rows = rows_where([&](const Row& row) { return lower_case(row.person.group) == key; });
  if (!rows.empty()) return rows;

  std::vector<std::string_view> students;
  students.reserve(book.rows.size());
  for (const Row& row : book.rows) students.emplace_back(row.student);
  const std::string_view closest = closest_word(name, students);
  throw Fault(fmt::format("the student '{}' fits nobody in the gradebook{}", name,
                          closest.empty() ? "" : fmt::format("; did you mean '{}'?", closest)));
}

struct GradeItem {
  std::string lab;
  bool is_written = false;
};

// "02-tree-reduction", "2" or "Lab 2", with "written" after it for the written answers. Two labs
// may share a number, and then it means the one that is being graded.
GradeItem grade_item_named(const std::string& cell, const Gradebook& book,
                           const std::set<std::string>& all_labs) {
  constexpr std::string_view kWritten = "written";
  std::string name = normalised_name(as_identifier(cell));
  const bool is_written = name.ends_with(kWritten);
  if (is_written) name.resize(name.size() - kWritten.size());
  if (name.starts_with("lab")) name.erase(0, 3);
  std::vector<std::string> ids(all_labs.begin(), all_labs.end());
  std::ranges::stable_partition(ids, [&](const std::string& id) {
    return std::ranges::count(book.labs, id, &GradedLab::id) > 0;
  });
  for (const std::string& id : ids) {
    const std::string number = id.substr(0, id.find('-'));
    if (name == normalised_name(id) || name == number || "0" + name == number)
      return {id, is_written};
  }
  throw Fault(fmt::format("there is no lab '{}'", cell));
}

template <typename T>
void set_once(std::optional<T>& place, std::optional<T> value, const Row& row) {
  if (value && place && place != value)
    throw Fault(
        fmt::format("an earlier line gives {} another value for this; keep one", row.student));
  if (value) place = value;
}

void add_line(Gradebook& book, std::map<std::string, std::string> cells,
              const std::set<std::string>& all_labs) {
  const std::vector<Row*> rows = rows_named(as_identifier(cells["student"]), book);
  const auto [id, is_written] = grade_item_named(cells["lab"], book, all_labs);
  const std::optional<double> score = as_number(cells["score"]);
  const std::optional<time_t> due =
      cells["due"].empty() ? std::nullopt
                           : std::optional(parse_deadline(as_identifier(cells["due"])));
  if (!score && !cells["score"].empty())
    throw Fault(fmt::format("the score '{}' is not a plain number of points", cells["score"]));
  if (!score && !due) throw Fault("it has neither a due date nor a score");
  if (due && is_written) throw Fault("written answers have no deadline of their own");

  const auto lab = std::ranges::find(book.labs, id, &GradedLab::id);
  if (lab == book.labs.end()) return;
  const double most = is_written ? lab->policy.written_points : lab->max_score();
  if (is_written && most == 0)
    throw Fault(fmt::format("no --term gives {} any written_points", id));
  if (score > most)
    throw Fault(fmt::format("the score {} is more than the {} there are", cells["score"],
                            points_text(most)));
  for (Row* row : rows) {
    Adjustment& adjustment = row->answers[lab - book.labs.begin()].adjustment;
    set_once(adjustment.due, due, *row);
    set_once(is_written ? adjustment.written : adjustment.score, score, *row);
    if (!cells["reason"].empty() && std::ranges::count(adjustment.reasons, cells["reason"]) == 0)
      adjustment.reasons.push_back(cells["reason"]);
  }
}

}  // namespace

void add_adjustments(Gradebook& book, const fs::path& file, const std::set<std::string>& all_labs) {
  const Spreadsheet sheet = read_spreadsheet(file, count_titles);
  const std::vector<Cells>& rows = sheet.table.rows;
  if (sheet.known == 0)
    throw Fault(file.string() + ": no line is the header student,lab,due,score,reason");
  size_t i = sheet.header;
  try {
    const Cells& header = rows[i];
    const std::map<std::string, size_t> columns = columns_of(header);
    while (++i < rows.size()) {
      if (filled_width(rows[i]) == 0 || rows[i] == header) continue;
      if (filled_width(rows[i]) > header.size())
        throw Fault("it has more cells than the header; does a cell with a comma lack its quotes?");
      std::map<std::string, std::string> cells;
      for (const auto& [title, column] : columns)
        cells[title] = column < rows[i].size() ? rows[i][column] : "";
      add_line(book, cells, all_labs);
    }
  } catch (const Fault& fault) {
    throw Fault(fmt::format("{}, line {}: {}", file.string(), sheet.table.lines[i], fault.what()));
  }
}

}  // namespace warplab::classroom
