#include "classroom/overview.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/statistics.hpp"
#include "classroom/html.hpp"
#include "classroom/names.hpp"
#include "classroom/times.hpp"

namespace warplab::embedded {
extern const std::string_view sort_table_js;
}  // namespace warplab::embedded

namespace warplab::classroom {
namespace {

using Rows = std::vector<const Row*>;

// A longer list starts folded up.
constexpr size_t kShortList = 12;

std::string link_to(const Row& row) {
  return html_fragment("link", {{"address", row.feedback_file(".html")}, {"text", row.student}});
}

std::string people(const std::string& title, const Rows& rows) {
  std::vector<std::string> links;
  for (const Row* row : rows) links.push_back(link_to(*row));
  return html_fragment("people",
                       {{"title", title}, {"open", rows.size() <= kShortList ? "open" : ""}},
                       {{"links", joined(links, ", ")}});
}

bool is_low(std::optional<double> score, double most) { return score && 5 * *score <= most; }

std::string percent(double value, double most) {
  return fmt::format("{:.1f}", most > 0 ? 100 * value / most : 0);
}

std::string median_text(const std::vector<double>& scores, double most) {
  return scores.empty() ? "none" : points_text(median_of(scores)) + "/" + points_text(most);
}

std::string figures(const Gradebook& book) {
  std::vector<double> scores;
  size_t late = 0;
  size_t ungraded = 0;
  for (const Row& row : book.rows) {
    if (const std::optional<double> score = book.total(row)) scores.push_back(*score);
    late += row.late() == true ? 1 : 0;
    ungraded += row.has(Status::kUngraded) ? 1 : 0;
  }
  const auto figure = [](const char* name, const auto& value, const char* tone = "") {
    return html_fragment("figure",
                         {{"name", name}, {"value", fmt::format("{}", value)}, {"tone", tone}});
  };
  const bool dated = std::any_of(book.rows.begin(), book.rows.end(),
                                 [](const Row& row) { return row.late().has_value(); });
  return figure("Students", book.rows.size()) +
         figure("Median score", median_text(scores, book.max_total())) +
         figure("Full marks", std::count(scores.begin(), scores.end(), book.max_total())) +
         figure("Nothing to grade", book.rows.size() - scores.size() - ungraded) +
         (dated ? figure("Late", late) : "") +
         (ungraded > 0 ? figure("Still to be graded", ungraded, "alarm") : "");
}

std::string notice(const std::string& title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  return html_fragment("notice",
                       {{"title", title},
                        {"count", std::to_string(items.size())},
                        {"open", items.size() <= kShortList ? "open" : ""}},
                       {{"lines", joined(items, "")}});
}

std::string notices(const Gradebook& book) {
  std::vector<std::string> low;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const GradedLab& lab = book.labs[i];
    for (const Row& row : book.rows) {
      const std::optional<double> score = row.answers[i].grade.score;
      if (!score || !is_low(score, lab.max_score())) continue;
      low.push_back(html_fragment("linked line",
                                  {{"text", fmt::format("has {} in {}. {}", points_text(*score),
                                                        lab.id, first_cause(row.answers[i], lab))}},
                                  {{"link", link_to(row)}}));
    }
  }
  std::string html = notice("A fifth of the points, or less", low);
  for (const auto& [title, lines] : book.notices) {
    std::vector<std::string> items;
    items.reserve(lines.size());
    for (const std::string& line : lines) items.push_back(html_fragment("line", {{"text", line}}));
    html += notice(title, items);
  }
  return html.empty() ? html_fragment("nothing", {{"text", "Nothing."}}) : html;
}

struct Graded {
  const Row* row;
  const Mark* mark;
  double score;
};

// Draws a histogram with a bar for each tenth of the points, and one more for full marks.
std::string spread(const std::vector<Graded>& graded, int most) {
  const int step = std::max(1, (most + 9) / 10);
  std::vector<Rows> bars((most + step - 1) / step + 1);
  for (const Graded& one : graded)
    (one.score >= most ? bars.back() : bars[static_cast<int>(one.score) / step]).push_back(one.row);
  const auto highest = static_cast<double>(std::ranges::max(bars, {}, &Rows::size).size());
  std::string columns;
  std::string lists;
  for (size_t i = 0; i < bars.size(); ++i) {
    const bool full = i + 1 == bars.size();
    const size_t count = bars[i].size();
    const std::string range = full ? std::to_string(most) : fmt::format("{}+", i * step);
    columns += html_fragment("column", {{"count", count > 0 ? std::to_string(count) : ""},
                                        {"percent", percent(static_cast<double>(count), highest)},
                                        {"range", range},
                                        {"tone", full ? "good" : ""}});
    if (count > 0) lists += people(range + " points: " + counted(count, "student"), bars[i]);
  }
  return html_fragment("spread", {}, {{"columns", columns}, {"people", lists}});
}

std::string mistakes(const std::vector<Graded>& graded) {
  using Key = std::pair<std::string, std::string>;
  std::map<Key, Rows> students;
  for (const Graded& one : graded) {
    for (const auto& [kind, detail] : one.mark->mistakes)
      students[{kind, detail}].push_back(one.row);
  }
  std::vector<std::pair<Key, Rows>> order(students.begin(), students.end());
  std::ranges::stable_sort(order, std::greater(),
                           [](const auto& entry) { return entry.second.size(); });
  std::string html;
  for (const auto& [key, rows] : order) {
    html += html_fragment("mistake",
                          {{"name", mistake_in_words(key.first)},
                           {"detail", key.second},
                           {"count", counted(rows.size(), "student")},
                           {"percent", percent(static_cast<double>(rows.size()),
                                               static_cast<double>(graded.size()))}},
                          {{"people", people("Who", rows)}});
  }
  return html.empty() ? html_fragment("nothing", {{"text", "None."}}) : html;
}

std::string ranking(std::vector<Graded> graded, const GradedLab& lab) {
  std::erase_if(graded, [](const Graded& one) { return one.mark->speedup <= 0; });
  std::stable_sort(graded.begin(), graded.end(), [](const Graded& a, const Graded& b) {
    return a.mark->speedup > b.mark->speedup;
  });
  std::string html;
  size_t rank = 1;
  for (size_t i = 0; i < graded.size(); ++i) {
    const Mark& mark = *graded[i].mark;
    if (i > 0 && mark.speedup < graded[i - 1].mark->speedup) rank = i + 1;
    html += html_fragment("rank",
                          {{"rank", std::to_string(rank)},
                           {"speedup", fmt::format("{:.2f}", mark.speedup)},
                           {"microseconds", fmt::format("{:.1f}", mark.seconds * 1e6)},
                           {"percent", percent(mark.speedup, graded[0].mark->speedup)},
                           {"tone", mark.speed_points == lab.points.speed ? "good" : ""}},
                          {{"link", link_to(*graded[i].row)}});
  }
  return html.empty() ? html_fragment("nothing", {{"text", "No answer's speed counts yet."}})
                      : html;
}

std::string lab_section(const Gradebook& book, size_t index) {
  const GradedLab& lab = book.labs[index];
  std::vector<Graded> graded;
  std::vector<double> scores;
  bool has_written = false;
  for (const Row& row : book.rows) {
    const StudentAnswer& answer = row.answers[index];
    has_written |= !answer.written.empty();
    if (!answer.grade.score) continue;
    graded.push_back({&row, &answer.mark, *answer.grade.score});
    scores.push_back(*answer.grade.score);
  }
  const std::optional<time_t> due = lab.due();
  const std::string written = html_fragment(
      "link", {{"address", "written/" + lab.id + ".html"}, {"text", "Written answers"}});
  return html_fragment("lab",
                       {{"title", lab.title},
                        {"id", lab.id},
                        {"summary", fmt::format("{} graded · median {}{}", graded.size(),
                                                median_text(scores, lab.max_score()),
                                                due ? " · due " + utc_text(*due) : "")},
                        {"source", lab.environment.speed},
                        {"card", lab.environment.card},
                        {"target", fmt::format("{:g}", lab.target)}},
                       {{"written", has_written ? written : ""},
                        {"spread", spread(graded, lab.max_score())},
                        {"mistakes", mistakes(graded)},
                        {"ranking", ranking(graded, lab)}});
}

std::string score_cell(std::optional<double> score, double most) {
  return html_fragment("score", {{"text", score ? points_text(*score) : "–"},
                                 {"value", points_text(score.value_or(-1))},
                                 {"tone", score == most         ? "good"
                                          : is_low(score, most) ? "alarm"
                                                                : ""}});
}

std::string student_row(const Gradebook& book, const Row& row) {
  std::string cells = html_fragment("cell", {{"text", row.person.name}}) +
                      score_cell(book.total(row), book.max_total());
  std::vector<std::string> causes;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const GradedLab& lab = book.labs[i];
    const bool is_alone = book.labs.size() == 1;
    if (!is_alone) cells += score_cell(with_written(row.answers[i]), lab.max_with_written());
    if (const std::string cause = first_cause(row.answers[i], lab); !cause.empty())
      causes.push_back(is_alone ? cause : lab.id + " · " + cause);
  }
  cells += html_fragment("cell", {{"text", row.late() == true ? "late" : ""}}) +
           html_fragment("cell", {{"text", joined(causes, "\n")}});
  return html_fragment("student", {}, {{"link", link_to(row)}, {"cells", cells}});
}

}  // namespace

std::string overview_html(const Gradebook& book) {
  const auto title = [](const std::string& text) {
    return html_fragment("title", {{"text", text}});
  };
  std::string labs;
  std::string titles = title("Student") + title("Name") + title("Total");
  for (size_t i = 0; i < book.labs.size(); ++i) {
    labs += lab_section(book, i);
    if (book.labs.size() > 1) titles += title("Lab " + split(book.labs[i].id, '-').front());
  }
  std::string rows;
  for (const Row& row : book.rows) rows += student_row(book, row) + "\n";
  const GradingEnvironment& environment = book.environment();
  return html_page("Class overview",
                   fmt::format("Seed {} · warplab {} · {} · {}", environment.seed, environment.kit,
                               environment.compiler, environment.options),
                   html_fragment("overview", {},
                                 {{"figures", figures(book)},
                                  {"notices", notices(book)},
                                  {"labs", labs},
                                  {"titles", titles + title("Late") + title("First cause")},
                                  {"rows", rows},
                                  {"script", std::string(embedded::sort_table_js)}}));
}

}  // namespace warplab::classroom
