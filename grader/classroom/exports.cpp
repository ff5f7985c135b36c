#include "classroom/exports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/csv.hpp"
#include "classroom/names.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

Cells operator+(Cells cells, const Cells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
  return cells;
}

std::string text_of(std::optional<int> score) { return score ? std::to_string(*score) : ""; }
std::string flag(std::optional<bool> late) { return !late ? "" : *late ? "yes" : "no"; }

std::string if_graded(const Answer& answer, int points) {
  return answer.status == Status::kGraded ? std::to_string(points) : "";
}

Cells lab_ids(const Gradebook& book) {
  Cells ids;
  for (const Lab& lab : book.labs) ids.push_back(lab.id);
  return ids;
}

Cells lab_scores(const Row& row) {
  Cells scores;
  for (const Answer& answer : row.answers) scores.push_back(if_graded(answer, answer.mark.score()));
  return scores;
}

std::string status_of(const Row& row) {
  if (row.has(Status::kUngraded)) return "ungraded";
  if (!row.has(Status::kGraded)) return row.has(Status::kRefused) ? "refused" : "missing";
  return row.has(Status::kRefused) || row.has(Status::kMissing) ? "partial" : "graded";
}

std::string reasons_of(const Row& row, const Gradebook& book) {
  if (!row.sender || book.labs.size() == 1) return row.answers.front().reason;
  Cells reasons;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    if (!row.answers[i].reason.empty())
      reasons.push_back(book.labs[i].id + ": " + row.answers[i].reason);
  }
  return joined(reasons, " | ");
}

Cells platform_titles(const Gradebook& book) {
  return book.assignment.empty() ? lab_ids(book) : Cells{book.assignment};
}

Cells platform_scores(const Row& row, const Gradebook& book) {
  return book.assignment.empty() ? lab_scores(row) : Cells{text_of(row.score())};
}

// "Lab 2 (123)" from "Lab 2", so that Canvas fills its assignment and proposes no new one.
std::string with_canvas_number(const std::string& title, const Cells& columns) {
  Cells found;
  for (const std::string& column : columns) {
    const size_t open = column.rfind(" (");
    if (open != std::string::npos && column.ends_with(')') &&
        is_number(column.substr(open + 2, column.size() - open - 3)) &&
        lower_case(column.substr(0, open)) == lower_case(title))
      found.push_back(column);
  }
  return found.size() == 1 ? found.front() : title;
}

struct MoodleKey {
  std::string Person::*field;
  const char* title;
  bool is_known = true;
};

MoodleKey moodle_key(const Gradebook& book) {
  for (const MoodleKey& key :
       {MoodleKey{&Person::email, "Email address"}, MoodleKey{&Person::id, "ID number"},
        MoodleKey{&Person::username, "Username"}}) {
    if (std::any_of(book.rows.begin(), book.rows.end(),
                    [&](const Row& row) { return !(row.person.*key.field).empty(); }))
      return key;
  }
  return {&Person::email, "", false};
}

std::string under(const Cells& header, const std::string& lines) {
  return lines.empty() ? "" : csv_line(header) + lines;
}

}  // namespace

std::string gradebook_csv(const Gradebook& book) {
  std::string text = csv_line(
      Cells{"student", "name", "id", "email", "section", "score", "max_score"} + lab_ids(book) +
      Cells{"late", "status", "reason", "submission", "matched_by", "feedback"});
  for (const Row& row : book.rows) {
    const Person& person = row.person;
    text +=
        csv_line(Cells{row.student, person.name, person.id, person.email, person.section,
                       text_of(row.score()), std::to_string(book.max_score())} +
                 lab_scores(row) +
                 Cells{flag(row.late()), status_of(row), reasons_of(row, book),
                       row.sender ? row.sender->label() : "", row.matched_by, row.feedback_file});
  }
  return text;
}

std::string details_csv(const Gradebook& book) {
  const Conditions& conditions = book.conditions;
  std::string text = csv_line(Cells{"student", "lab", "status", "reason", "score", "max_score",
                                    "results", "synchronisation", "speed", "speedup", "mistakes"} +
                              Cells{"file", "sha256", "commit", "time", "time_source", "late"} +
                              Cells{"seed", "kit", "compiler", "speed_source", "card", "options"});
  for (const Row& row : book.rows) {
    for (size_t i = 0; i < book.labs.size(); ++i) {
      const Answer& answer = row.answers[i];
      const Mark& mark = answer.mark;
      Cells kinds;
      for (const Mistake& mistake : mark.mistakes) kinds.push_back(mistake.kind);
      kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
      text += csv_line(
          Cells{row.student, book.labs[i].id, std::string(name_of(answer.status)), answer.reason,
                if_graded(answer, mark.score()), std::to_string(max_score(book.labs[i])),
                if_graded(answer, mark.results), if_graded(answer, mark.synchronisation),
                if_graded(answer, mark.speed_points),
                mark.speedup > 0 ? fmt::format("{:.2f}", mark.speedup) : "", joined(kinds, " ")} +
          Cells{answer.path, answer.sha256, answer.commit,
                answer.time ? utc_text(*answer.time) : "", answer.time_source, flag(answer.late)} +
          Cells{std::to_string(conditions.seed), conditions.kit, conditions.compiler,
                conditions.speed, conditions.card, conditions.options});
    }
  }
  return text;
}

// There is no "Points Possible" row, which could change an assignment's maximum.
std::string canvas_csv(const Gradebook& book) {
  Cells header = {"Student", "ID", "SIS User ID", "SIS Login ID", "Section"};
  for (const std::string& title : platform_titles(book))
    header.push_back(with_canvas_number(title, book.roster_columns));
  std::string lines;
  for (const Row& row : book.rows) {
    const Person& person = row.person;
    if (!row.on_roster && person.canvas_id.empty()) continue;
    // Canvas tries these before the name, so a number of another kind must not stand there.
    const bool from_canvas = !person.sis_login.empty();
    lines += csv_line(Cells{person.name.empty() ? row.student : person.name, person.canvas_id,
                            from_canvas ? person.id : "", person.sis_login, person.section} +
                      platform_scores(row, book));
  }
  return under(header, lines);
}

// Moodle finds users by one column, and one that it cannot find makes it refuse the whole file.
std::string moodle_csv(const Gradebook& book) {
  const MoodleKey key = moodle_key(book);
  std::string lines;
  for (const Row& row : book.rows) {
    const std::string& value = row.person.*key.field;
    if (!value.empty())
      lines += csv_line(Cells{value, row.person.name} + platform_scores(row, book));
  }
  return under(Cells{key.title, "Full name"} + platform_titles(book), lines);
}

Notice left_out_of_moodle(const Gradebook& book) {
  const MoodleKey key = moodle_key(book);
  Notice notice{fmt::format("Left out of moodle.csv, with no '{}'", key.title)};
  for (const Row& row : book.rows) {
    if (key.is_known && row.on_roster && row.score() && (row.person.*key.field).empty())
      notice.lines.push_back(row.student);
  }
  return notice;
}

std::string moodle_worksheet_csv(const Gradebook& book) {
  std::string lines;
  for (const Row& row : book.rows) {
    const Person& person = row.person;
    if (person.participant.empty()) continue;
    lines += csv_line({"Participant " + person.participant, person.name, text_of(row.score()),
                       person.graded_at.empty() ? "-" : person.graded_at});
  }
  return under({"Identifier", "Full name", "Grade", "Last modified (grade)"}, lines);
}

}  // namespace warplab::classroom
