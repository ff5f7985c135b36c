#include "classroom/feedback.hpp"

#include <fmt/core.h>

#include "classroom/html.hpp"
#include "classroom/names.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

std::string grade_text(std::optional<double> score, double most) {
  return score ? points_text(*score) + "/" + points_text(most) : "no grade";
}

// The cause of a fault may name the instructor's files, so the student is not told it.
std::string file_feedback(const StudentAnswer& answer, const GradedLab& lab,
                          const std::optional<Result>& result) {
  if (answer.status == Status::kUngraded)
    return lab.id + ": not graded yet, through no fault of yours\n";
  if (answer.status != Status::kGraded)
    return fmt::format("{}: no grade, because {}\n", lab.id, answer.reason);
  if (!result)
    return fmt::format("{}: {}\n", lab.id, grade_text(answer.mark.score(), lab.max_score()));

  std::string text =
      result->feedback + fmt::format("Graded: {}\nSHA-256: {}\n", answer.path, answer.sha256);
  if (!answer.commit.empty())
    text += fmt::format("Commit: {}, of {}\n", answer.commit, utc_text(answer.time.value_or(0)));
  return text + fmt::format("Checked with {}. To repeat these cases: ./warplab grade --seed {}\n",
                            lab.environment.compiler, lab.environment.seed);
}

std::string policy_feedback(const StudentAnswer& answer, const GradedLab& lab) {
  const Grade& grade = answer.grade;
  const Adjustment& adjustment = answer.adjustment;
  const auto out_of = [&](std::optional<double> score) {
    return grade_text(score, lab.max_score());
  };
  std::string text = answer.matched_by == "team" ? "This is your team's answer.\n" : "";
  if (adjustment.due)
    text += fmt::format("Your deadline was moved to {}.\n", utc_text(*adjustment.due));
  if (grade.days_late > 0 && !adjustment.score) {
    text += fmt::format(
        "It is {} late{}, so {}% is taken off: {} becomes {}.\n", counted(grade.days_late, "day"),
        grade.free_days > 0 ? " and uses " + counted(grade.free_days, "free day") : "",
        points_text(grade.penalty_percent), answer.mark.score(), out_of(grade.score));
  } else if (answer.late == true) {
    text += "It is marked as late.\n";
  }
  if (!grade.remark.empty()) text += fmt::format("This version counts, since {}.\n", grade.remark);
  if (adjustment.due || adjustment.score)
    text += fmt::format("Before the adjustment: {}. After it: {}.\n", out_of(grade.unadjusted),
                        out_of(grade.score));
  if (lab.policy.written_points > 0)
    text += fmt::format("Written answers: {}\n",
                        grade_text(adjustment.written, lab.policy.written_points));
  for (const std::string& reason : adjustment.reasons) text += fmt::format("Reason: {}\n", reason);
  if (lab.policy.weight != 1)
    text += fmt::format("In the total, this lab has the weight {:g}.\n", lab.policy.weight);
  return text;
}

std::string listing(const std::string& source, const std::map<int, std::string>& marked) {
  constexpr int kMostLines = 5000;
  std::string lines;
  int number = 0;
  for (const std::string_view line : split_lines(source)) {
    if (++number > kMostLines) break;
    const bool is_marked = marked.contains(number);
    lines += html_fragment(
        is_marked ? "marked line" : "code line",
        {{"text", std::string(line)}, {"message", is_marked ? marked.at(number) : ""}});
  }
  return html_fragment("code", {}, {{"lines", lines}});
}

}  // namespace

Feedback feedback_for(const Row& row, const Gradebook& book, const Store& store) {
  const std::string title =
      "Feedback for " + (row.person.name.empty() ? row.student : row.person.name);
  const std::string total = "Total: " + grade_text(book.total(row), book.max_total());
  std::string text = title + "\n" + total + "\n";
  std::string sections;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const GradedLab& lab = book.labs[i];
    const StudentAnswer& answer = row.answers[i];
    const std::optional<Result> result = answer.status == Status::kGraded
                                             ? store.result(lab.environment_digest, answer.sha256)
                                             : std::nullopt;
    const std::string report = file_feedback(answer, lab, result) + policy_feedback(answer, lab);
    text += "\n" + report;
    const std::string code =
        result ? listing(to_plain_utf8(store.file(answer.sha256)), result->lines) : "";
    sections += html_fragment("section", {{"title", lab.title}},
                              {{"body", html_fragment("text", {{"text", report}}) + code}});
  }
  return {text, html_page(title, total, sections)};
}

}  // namespace warplab::classroom
