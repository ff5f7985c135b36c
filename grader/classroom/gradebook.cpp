#include "classroom/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

// The key stays the same in a later run, even if only one of the runs has a roster.
std::string key_of(const Row& row, const StudentAnswer& answer) {
  return answer.submitter && answer.matched_by != "team" ? answer.submitter->key()
                                                         : "student:" + row.student;
}

}  // namespace

std::optional<bool> Row::late() const {
  std::optional<bool> late;
  bool unknown = false;
  for (const StudentAnswer& answer : answers) {
    late = std::max(late, answer.late);
    unknown = unknown || (!answer.sha256.empty() && !answer.late);
  }
  return unknown && late == false ? std::nullopt : late;
}

bool Row::has(Status status) const {
  return std::ranges::count(answers, status, &StudentAnswer::standing) > 0;
}

const StudentAnswer& Row::last_handed_in() const {
  const auto found =
      std::find_if(answers.rbegin(), answers.rend(),
                   [](const StudentAnswer& answer) { return answer.submitter.has_value(); });
  return found == answers.rend() ? answers.front() : *found;
}

std::string Row::feedback_file(std::string_view extension) const {
  return fmt::format("feedback/{}{}", file_stem, extension);
}

std::optional<double> with_written(const StudentAnswer& answer) {
  if (answer.standing() == Status::kUngraded || (!answer.grade.score && !answer.adjustment.written))
    return std::nullopt;
  return answer.grade.score.value_or(0) + answer.adjustment.written.value_or(0);
}

std::optional<double> Gradebook::total(const Row& row, bool selected_labs_only) const {
  std::optional<double> sum;
  for (size_t i = 0; i < labs.size(); ++i) {
    if (selected_labs_only && !labs[i].is_selected) continue;
    if (row.answers[i].standing() == Status::kUngraded) return std::nullopt;
    if (const std::optional<double> score = with_written(row.answers[i]))
      sum = sum.value_or(0) + labs[i].policy.weight * *score;
  }
  return sum;
}

double Gradebook::max_total(bool selected_labs_only) const {
  double sum = 0;
  for (const GradedLab& lab : labs) {
    if (lab.is_selected || !selected_labs_only) sum += lab.policy.weight * lab.max_with_written();
  }
  return sum;
}

const GradingEnvironment& Gradebook::environment() const {
  const auto open = std::ranges::find_if(labs, &GradedLab::is_gradable);
  return (open != labs.end() ? open : std::ranges::find_if(labs, &GradedLab::is_selected))
      ->environment;
}

void Gradebook::add_notice(const std::string& title, const std::vector<std::string>& lines) {
  if (!lines.empty()) notices.push_back({title, lines});
}

void add_answer_notices(Gradebook& book) {
  std::vector<std::string> ungraded;
  std::vector<std::string> refused;
  std::vector<std::string> doubtful;
  std::vector<std::string> unmarked;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const GradedLab& lab = book.labs[i];
    for (Row& row : book.rows) {
      StudentAnswer& answer = row.answers[i];
      const std::string whose = fmt::format("{}, {}", row.student, lab.id);
      if (lab.policy.written_points > 0 && !answer.written.empty() && !answer.adjustment.written)
        unmarked.push_back(whose);
      if (answer.standing() == Status::kUngraded) ungraded.push_back(whose + ": " + answer.reason);
      if (answer.standing() == Status::kRefused) refused.push_back(whose + ": " + answer.reason);
      if (answer.status != Status::kGraded) continue;
      if (!answer.other_candidate.empty())
        doubtful.push_back(fmt::format("{}: {} is graded, and not {}", whose, answer.path,
                                       answer.other_candidate));
      answer.reason =
          answer.sha256 == lab.skeleton ? "unchanged from the skeleton" : answer.mark.doubt;
      if (!answer.mark.doubt.empty() && !answer.adjustment.score)
        doubtful.push_back(whose + ": " + answer.reason);
    }
  }
  book.add_notice("Not graded, through no fault of the student; run again", ungraded);
  book.add_notice("Handed in, but not taken", refused);
  book.add_notice("Graded, but worth a look", doubtful);
  book.add_notice("Written answers that have no points yet", unmarked);
}

void add_changes(Gradebook& book, Published& published) {
  const bool is_first = published.students.empty();
  std::map<std::string, Published::Student> left = std::exchange(published.students, {});
  // Takes a score out of those that were published, under either of the student's keys.
  const auto take = [&](const Row& row, const StudentAnswer& answer, const std::string& column) {
    std::optional<double> score;
    for (auto& [key, student] : left) {
      if (key != key_of(row, answer) && student.label != row.student) continue;
      if (const auto node = student.scores.extract(column)) score = node.mapped();
    }
    return score;
  };
  const auto text = [](std::optional<double> score) {
    return score ? points_text(*score) : "blank";
  };

  std::vector<std::string> changes;
  for (const Row& row : book.rows) {
    for (size_t i = 0; i < book.labs.size(); ++i) {
      const StudentAnswer& answer = row.answers[i];
      const std::string& lab = book.labs[i].id;
      Published::Student& known = published.students[key_of(row, answer)];
      known.label = row.student;
      for (auto [column, now] : {std::pair(lab, answer.grade.score),
                                 std::pair(lab + " written", answer.adjustment.written)}) {
        const std::optional<double> before = take(row, answer, column);
        if (column == lab && answer.standing() == Status::kUngraded)
          now = before;  // until it has a grade
        if (now) known.scores[column] = *now;
        if (text(now) != text(before) && !is_first)
          changes.push_back(
              fmt::format("{}, {}: {} -> {}", row.student, column, text(before), text(now)));
      }
    }
  }

  std::vector<std::string> gone;
  for (auto& [key, student] : left) {
    std::vector<std::string> scores;
    scores.reserve(student.scores.size());
    for (const auto& [lab, score] : student.scores)
      scores.push_back(fmt::format("{} in {}", points_text(score), lab));
    if (scores.empty()) continue;
    gone.push_back(student.label + ", who had " + joined(scores, ", "));
    published.students.try_emplace(key, Published::Student{student.label})
        .first->second.scores.merge(student.scores);
  }
  book.add_notice("No longer among the submissions", gone);
  book.add_notice("Changed scores", changes);
  if (std::exchange(published.had_term, book.term.has_value()) && !book.term)
    book.add_notice("No --term this time", {"so lateness changes no score, and every weight is 1"});
}

}  // namespace warplab::classroom
