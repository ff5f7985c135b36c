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

std::string text_of(std::optional<double> score) { return score ? points_text(*score) : ""; }
std::string text_of(std::optional<time_t> time) { return time ? utc_text(*time) : ""; }
std::string flag(std::optional<bool> late) { return !late ? "" : *late ? "yes" : "no"; }

// For some answers from a store of format 1, only the total is known.
Cells points_cells(const StudentAnswer& answer) {
  if (answer.status != Status::kGraded || answer.sha256.empty()) return Cells(3);
  const Mark& mark = answer.mark;
  return {std::to_string(mark.results), std::to_string(mark.synchronisation),
          std::to_string(mark.speed_points)};
}

Cells lab_titles(const Gradebook& book) {
  Cells titles;
  for (const GradedLab& lab : book.labs) {
    titles.push_back(lab.id);
    if (lab.policy.written_points > 0) titles.push_back(lab.id + " written");
  }
  return titles;
}

Cells lab_scores(const Row& row, const Gradebook& book) {
  Cells scores;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    scores.push_back(text_of(row.answers[i].grade.score));
    if (book.labs[i].policy.written_points > 0)
      scores.push_back(text_of(row.answers[i].adjustment.written));
  }
  return scores;
}

Cells policy_cells(const StudentAnswer& answer, const GradedLab& lab) {
  const Grade& grade = answer.grade;
  const bool is_graded = answer.status == Status::kGraded;
  return {is_graded ? std::to_string(answer.mark.score()) : "",
          text_of(grade.due),
          std::to_string(grade.days_late),
          std::to_string(grade.free_days),
          points_text(grade.penalty_percent),
          grade.remark,
          text_of(grade.unadjusted),
          joined(answer.adjustment.reasons, " | "),
          text_of(answer.adjustment.written),
          fmt::format("{:g}", lab.policy.weight)};
}

std::string status_of(const Row& row) {
  if (row.has(Status::kUngraded)) return "ungraded";
  if (!row.has(Status::kGraded)) return row.has(Status::kRefused) ? "refused" : "missing";
  return row.has(Status::kRefused) || row.has(Status::kMissing) ? "partial" : "graded";
}

std::string reasons_of(const Row& row, const Gradebook& book) {
  if (!row.last_handed_in().submitter || book.labs.size() == 1) return row.answers.front().reason;
  Cells reasons;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    if (!row.answers[i].reason.empty())
      reasons.push_back(book.labs[i].id + ": " + row.answers[i].reason);
  }
  return joined(reasons, " | ");
}

Cells platform_titles(const Gradebook& book) {
  if (!book.assignment.empty()) return {book.assignment};
  Cells titles;
  for (const GradedLab& lab : book.labs)
    titles.push_back(lab.policy.column.empty() ? lab.id : lab.policy.column);
  return titles;
}

// Scales the score to `column_most`, if the platform has said what the column is worth.
std::string scaled(std::optional<double> score, double most, double column_most) {
  if (score && most > 0 && column_most > 0) *score *= column_most / most;
  return text_of(score);
}

Cells platform_scores(const Row& row, const Gradebook& book,
                      std::vector<double> points_possible = {}) {
  points_possible.resize(book.labs.size());
  if (!book.assignment.empty())
    return {scaled(book.total(row, true), book.max_total(true), points_possible[0])};
  Cells scores;
  for (size_t i = 0; i < book.labs.size(); ++i)
    scores.push_back(
        scaled(with_written(row.answers[i]), book.labs[i].max_with_written(), points_possible[i]));
  return scores;
}

// Turns "Lab 2" into "Lab 2 (123)", so that Canvas fills that assignment instead of making another.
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

std::string with_header(const Cells& header, const std::string& lines) {
  return lines.empty() ? "" : csv_line(header) + lines;
}

}  // namespace

std::string gradebook_csv(const Gradebook& book) {
  std::string text = csv_line(
      Cells{"student", "name", "id", "email", "section", "score", "max_score"} + lab_titles(book) +
      Cells{"late", "status", "reason", "submission", "matched_by", "feedback"});
  for (const Row& row : book.rows) {
    const Person& person = row.person;
    const StudentAnswer& last = row.last_handed_in();
    text += csv_line(Cells{row.student, person.name, person.id, person.email, person.section,
                           text_of(book.total(row)), points_text(book.max_total())} +
                     lab_scores(row, book) +
                     Cells{flag(row.late()), status_of(row), reasons_of(row, book),
                           last.submitter ? last.submitter->label() : "", last.matched_by,
                           row.feedback_file(".txt")});
  }
  return text;
}

std::string details_csv(const Gradebook& book) {
  std::string text = csv_line(Cells{"student", "lab", "status", "reason", "score", "max_score",
                                    "results", "synchronisation", "speed", "speedup", "mistakes"} +
                              Cells{"file", "sha256", "commit", "time", "time_source", "late"} +
                              Cells{"seed", "kit", "compiler", "speed_source", "card", "options"} +
                              Cells{"graded_score", "due", "days_late", "free_days",
                                    "penalty_percent", "other_version", "score_before_adjustment",
                                    "adjustment_reason", "written", "weight"});
  for (const Row& row : book.rows) {
    for (size_t i = 0; i < book.labs.size(); ++i) {
      const StudentAnswer& answer = row.answers[i];
      const GradingEnvironment& environment = book.labs[i].environment;
      const Mark& mark = answer.mark;
      Cells kinds;
      for (const Mistake& mistake : mark.mistakes) kinds.push_back(mistake.kind);
      kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
      text += csv_line(
          Cells{row.student, book.labs[i].id, std::string(name_of(answer.standing())),
                answer.reason, text_of(answer.grade.score),
                std::to_string(book.labs[i].max_score())} +
          points_cells(answer) +
          Cells{mark.speedup > 0 ? fmt::format("{:.2f}", mark.speedup) : "", joined(kinds, " ")} +
          Cells{answer.path, answer.sha256, answer.commit, text_of(answer.time), answer.time_source,
                flag(answer.late)} +
          Cells{std::to_string(environment.seed), environment.kit, environment.compiler,
                environment.speed, environment.card, environment.options} +
          policy_cells(answer, book.labs[i]));
    }
  }
  return text;
}

// There is no "Points Possible" row, which could change an assignment's maximum.
std::string canvas_csv(const Gradebook& book) {
  Cells header = {"Student", "ID", "SIS User ID", "SIS Login ID", "Section"};
  std::vector<double> points_possible;
  for (const std::string& title : platform_titles(book)) {
    header.push_back(with_canvas_number(title, book.roster.columns));
    const auto points = book.roster.points_possible.find(header.back());
    points_possible.push_back(points == book.roster.points_possible.end() ? 0 : points->second);
  }
  std::string lines;
  for (const Row& row : book.rows) {
    const Person& person = row.person;
    if (!row.on_roster && person.canvas_id.empty()) continue;
    // Canvas matches on these columns before the name, so they must not hold another kind of
    // number.
    const bool from_canvas = !person.sis_login.empty();
    lines += csv_line(Cells{person.name.empty() ? row.student : person.name, person.canvas_id,
                            from_canvas ? person.id : "", person.sis_login, person.section} +
                      platform_scores(row, book, points_possible));
  }
  return with_header(header, lines);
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
  return with_header(Cells{key.title, "Full name"} + platform_titles(book), lines);
}

Notice left_out_of_moodle(const Gradebook& book) {
  const MoodleKey key = moodle_key(book);
  Notice notice{fmt::format("Left out of moodle.csv, with no '{}'", key.title)};
  for (const Row& row : book.rows) {
    if (key.is_known && row.on_roster && book.total(row) && (row.person.*key.field).empty())
      notice.lines.push_back(row.student);
  }
  return notice;
}

std::string moodle_worksheet_csv(const Gradebook& book) {
  std::string lines;
  for (const Row& row : book.rows) {
    const Person& person = row.person;
    if (person.participant.empty()) continue;
    lines +=
        csv_line({"Participant " + person.participant, person.name,
                  scaled(book.total(row, true), book.max_total(true), book.roster.maximum_grade),
                  person.graded_at.empty() ? "-" : person.graded_at});
  }
  return with_header({"Identifier", "Full name", "Grade", "Last modified (grade)"}, lines);
}

}  // namespace warplab::classroom
