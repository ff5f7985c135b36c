#include "classroom/intake/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "classroom/intake/csv.hpp"

namespace warplab::classroom {
namespace {

using Names = std::vector<std::string_view>;
using Column = std::optional<size_t>;

// The column of each field, assuming that the given row is the header.
struct RosterLayout {
  explicit RosterLayout(const Cells& header) {
    for (const std::string& title : header) titles.push_back(letters_and_digits(title));
    github = find({"githubusername", "githublogin", "githubuser", "githubhandle", "github"});
    username = find({"username", "login"});
    sis_login = find({"sisloginid"});
    name = find({"name", "fullname", "studentname", "student"});
    first = find({"firstname", "givenname"});
    last = find({"lastname", "surname", "familyname"});
    email = find({"email", "emailaddress"});
    section = find({"section", "group", "groups"});
    group = find({"team", "teamname", "group", "groupname", "groups"});
    maximum_grade = find({"maximumgrade"});
    graded_at = find({"lastmodifiedgrade"});
    submitted_at = find({"lastmodifiedsubmission"});
    formerly = find({"formerly"});
    // "ID" is Canvas's number only in Canvas's own export, which has a title such as "Lab (123)" or
    // "SIS Login ID". In a roster that a person typed, it is the institution's number.
    const bool has_assignment = std::any_of(header.begin(), header.end(), [](const auto& title) {
      return title.size() > 2 && title.ends_with(')') &&
             is_digits(title.substr(title.size() - 2, 1));
    });
    from_canvas = find({"id"}) && (sis_login || (has_assignment && find({"section"})));
    canvas_id = find({"canvasid", "canvasuserid", from_canvas ? "id" : "canvasid"});
    if (!github && (graded_at || find({"grade"}))) participant = find({"identifier"});
    id = find({"idnumber", "sisuserid", "studentid", "studentnumber", "sid"});
    if (!id && !from_canvas && !participant) id = find({"id", "identifier"});
    // Classroom 50 calls the GitHub login "username".
    if (!github && find({"githubid"})) std::swap(github, username);
  }

  // Returns the column of the first of these titles that the header has.
  Column find(const Names& names) {
    for (const std::string_view wanted : names) {
      const auto title = std::find(titles.begin(), titles.end(), wanted);
      if (title == titles.end()) continue;
      if (std::count(titles.begin(), titles.end(), wanted) > 1) repeated = wanted;
      return title - titles.begin();
    }
    return std::nullopt;
  }

  int known() const {
    int count = 0;
    for (const Column& column :
         {github, username, sis_login, name, first, last, email, canvas_id, participant, id})
      count += column ? 1 : 0;
    return count;
  }

  Cells titles;
  std::string repeated;
  bool from_canvas = false;
  Column github, username, sis_login, name, first, last, email, section, group, graded_at,
      submitted_at, maximum_grade, formerly;
  Column canvas_id, participant, id;
};

RosterEntry entry_in(const Cells& row, const RosterLayout& layout) {
  const auto cell = [&](Column column) {
    return column && *column < row.size() ? row[*column] : std::string();
  };
  Identity who{.name = one_line(cell(layout.first) + " " + cell(layout.last)),
               .id = as_identifier(cell(layout.id)),
               .email = cell(layout.email),
               .section = cell(layout.section),
               .canvas_id = as_identifier(cell(layout.canvas_id)),
               .sis_login = as_identifier(cell(layout.sis_login)),
               .username = as_identifier(cell(layout.username))};
  if (!cell(layout.name).empty() && !(layout.first && layout.last)) who.name = cell(layout.name);
  who.login = layout.github     ? as_identifier(cell(layout.github))
              : layout.username ? who.username
                                : who.sis_login;
  if (who.login.starts_with('@')) who.login.erase(0, 1);
  // Neither a login nor an address ends in a full stop, though a typed line may.
  for (std::string* typed : {&who.login, &who.username, &who.sis_login, &who.email})
    typed->erase(typed->find_last_not_of(".,;") + 1);
  std::string participant = cell(layout.participant);
  participant.erase(0, participant.find_first_of("0123456789"));
  return {.who = who,
          .participant = as_identifier(participant),
          .group = cell(layout.group),
          .formerly = as_identifier(cell(layout.formerly)),
          .submitted_at = cell(layout.submitted_at) == "-" ? "" : cell(layout.submitted_at),
          .graded_at = cell(layout.graded_at)};
}

// Canvas puts two rows of its own under the header, and its test student at the end.
bool is_nobody(const RosterEntry& entry, const RosterLayout& layout) {
  const Identity& who = entry.who;
  const std::string name = letters_and_digits(who.name);
  const bool has_identifier =
      !letters_and_digits(who.login + who.id + who.email + who.canvas_id + entry.participant)
           .empty();
  if (layout.from_canvas) return !has_identifier || name == "studenttest" || name == "teststudent";
  return name.empty() && !has_identifier;
}

// A spreadsheet shortens a long number to 1.23E+11, which many students may then share.
bool is_shortened(const std::string& id) {
  return id.find("E+") != std::string::npos || id.find("e+") != std::string::npos;
}

// A file without a header is accepted only if it is a plain list of logins.
Roster list_of_logins(const Table& table, const fs::path& file) {
  Roster roster;
  for (const Cells& row : table.rows) {
    if (letters_and_digits(join_with(row, "")).empty()) continue;
    if (filled_width(row) > 1 || row[0].find_first_of(" ;|") != std::string::npos) {
      throw Fault(fmt::format(
          "{}: no row is a header that names a column such as github_username, username, name, "
          "email or id, and '{:.60}' is not a login. Add a header, or put its titles into English",
          file.string(), join_with(row, ",")));
    }
    roster.entries.push_back({.who = {.login = as_identifier(row[0])}});
  }
  return roster;
}

Roster people_under_header(const Spreadsheet& sheet, const fs::path& file) {
  const std::vector<Cells>& rows = sheet.table.rows;
  const RosterLayout layout(rows[sheet.header]);
  const auto fault = [&](size_t row, const std::string& cause) {
    return Fault(fmt::format("{}, row {}: {}", file.string(), row + 1, cause));
  };
  if (!layout.repeated.empty())
    throw fault(sheet.header, fmt::format("two columns are called '{}'", layout.repeated));

  Roster roster{.columns = rows[sheet.header]};
  for (size_t i = sheet.header + 1; i < rows.size(); ++i) {
    if (filled_width(rows[i]) > roster.columns.size())
      throw fault(i,
                  "it has more cells than the header; does a name with a comma lack its quotes?");
    const RosterEntry entry = entry_in(rows[i], layout);
    const Identity& who = entry.who;
    if (layout.from_canvas && letters_and_digits(who.name) == "pointspossible") {
      for (size_t column = 0; column < filled_width(rows[i]); ++column)
        roster.points_possible[roster.columns[column]] = as_number(rows[i][column]).value_or(0);
    }
    if (layout.maximum_grade && *layout.maximum_grade < rows[i].size())
      roster.maximum_grade =
          as_number(rows[i][*layout.maximum_grade]).value_or(roster.maximum_grade);
    if (rows[i] == roster.columns || is_nobody(entry, layout)) continue;
    if (!who.canvas_id.empty() && !is_digits(who.canvas_id))
      throw fault(i, fmt::format("'{}' is not a Canvas ID, which is all digits", who.canvas_id));
    if (is_shortened(who.id))
      throw fault(i, fmt::format("a spreadsheet has cut an id to '{}'; save it as text", who.id));
    roster.entries.push_back(entry);
  }
  return roster;
}

}  // namespace

Roster read_roster(const fs::path& file, const std::string& encoding) {
  const Spreadsheet sheet =
      read_spreadsheet(file, encoding, [](const Cells& row) { return RosterLayout(row).known(); });
  Roster roster =
      sheet.known == 0 ? list_of_logins(sheet.table, file) : people_under_header(sheet, file);
  if (roster.entries.empty()) throw Fault(file.string() + " lists no students");
  return roster;
}

}  // namespace warplab::classroom
