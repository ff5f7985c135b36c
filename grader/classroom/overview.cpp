#include "classroom/overview.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/names.hpp"
#include "classroom/times.hpp"
#include "system/markup.hpp"
#include "system/statistics.hpp"

namespace warplab::embedded {
extern const std::string_view overview_css;
extern const std::string_view overview_html;
extern const std::string_view overview_parts_html;
}  // namespace warplab::embedded

namespace warplab::classroom {
namespace {

using Values = std::map<std::string, std::string>;

// Fills one of the parts in overview_parts.html.
std::string part(std::string_view name, Values text, Values markup = {}) {
  const std::string_view parts = embedded::overview_parts_html;
  const size_t start = parts.find('\n', parts.find(fmt::format("-- {} --", name))) + 1;
  for (auto& [key, value] : text) value = escape_markup(value);
  text.merge(markup);
  return fill_template(parts.substr(start, parts.find("<!", start) - start), text);
}

std::string percent(double value, double most) {
  return fmt::format("{:.1f}", most > 0 ? 100 * value / most : 0);
}

std::string median_text(const std::vector<double>& scores, int most) {
  return scores.empty() ? "none" : fmt::format("{:g}/{}", median_of(scores), most);
}

std::string figures(const Gradebook& book) {
  std::vector<double> scores;
  size_t late = 0;
  size_t ungraded = 0;
  for (const Row& row : book.rows) {
    if (const std::optional<int> score = row.score()) scores.push_back(*score);
    late += row.late() == true ? 1 : 0;
    ungraded += row.has(Status::kUngraded) ? 1 : 0;
  }
  const auto figure = [](const char* name, const auto& value, const char* tone = "") {
    return part("figure", {{"name", name}, {"value", fmt::format("{}", value)}, {"tone", tone}});
  };
  const bool dated = std::any_of(book.rows.begin(), book.rows.end(),
                                 [](const Row& row) { return row.late().has_value(); });
  return figure("Students", book.rows.size()) +
         figure("Median score", median_text(scores, book.max_score())) +
         figure("Full marks", std::count(scores.begin(), scores.end(), book.max_score())) +
         figure("Nothing to grade", book.rows.size() - scores.size() - ungraded) +
         (dated ? figure("Late", late) : "") +
         (ungraded > 0 ? figure("Still to be graded", ungraded, "alarm") : "");
}

std::string notices(const Gradebook& book) {
  constexpr size_t kShort = 5;
  std::string html;
  for (const auto& [title, lines] : book.notices) {
    std::string items;
    for (const std::string& line : lines) items += part("line", {{"text", line}});
    html += part("notice",
                 {{"title", title},
                  {"count", std::to_string(lines.size())},
                  {"open", lines.size() <= kShort ? "open" : ""}},
                 {{"lines", items}});
  }
  return html.empty() ? part("nothing", {{"text", "Nothing."}}) : html;
}

// In tenths, and full marks on their own.
std::string spread(const std::vector<double>& scores, int most) {
  const int step = std::max(1, (most + 9) / 10);
  std::vector<int> counts((most + step - 1) / step + 1);
  for (const double score : scores)
    ++(score >= most ? counts.back() : counts[static_cast<int>(score) / step]);
  const int highest = *std::max_element(counts.begin(), counts.end());
  std::string html;
  for (size_t i = 0; i < counts.size(); ++i) {
    const bool full = i + 1 == counts.size();
    html += part("column", {{"count", counts[i] > 0 ? std::to_string(counts[i]) : ""},
                            {"percent", percent(counts[i], highest)},
                            {"range", full ? std::to_string(most) : fmt::format("{}+", i * step)},
                            {"tone", full ? "good" : ""}});
  }
  return html;
}

struct Graded {
  const Row* row;
  const Mark* mark;
};

std::string mistakes(const std::vector<Graded>& graded) {
  constexpr size_t kMost = 8;
  using Key = std::pair<std::string, std::string>;
  std::map<Key, int> counts;
  for (const Graded& one : graded) {
    for (const auto& [kind, detail] : one.mark->mistakes)
      ++counts[{kind, kind == "slow" ? "Right, but short of the target speed." : detail}];
  }
  std::vector<std::pair<Key, int>> order(counts.begin(), counts.end());
  std::stable_sort(order.begin(), order.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  order.resize(std::min(order.size(), kMost));
  std::string html;
  for (const auto& [key, count] : order) {
    html += part("mistake", {{"name", key.first},
                             {"detail", key.second},
                             {"count", counted(count, "student")},
                             {"percent", percent(count, static_cast<double>(graded.size()))}});
  }
  return html.empty() ? part("nothing", {{"text", "None."}}) : html;
}

std::string ranking(std::vector<Graded> graded, const Lab& lab) {
  std::erase_if(graded, [](const Graded& one) { return one.mark->speedup <= 0; });
  std::stable_sort(graded.begin(), graded.end(), [](const Graded& a, const Graded& b) {
    return a.mark->speedup > b.mark->speedup;
  });
  std::string html;
  size_t rank = 1;
  for (size_t i = 0; i < graded.size(); ++i) {
    const Mark& mark = *graded[i].mark;
    if (i > 0 && mark.speedup < graded[i - 1].mark->speedup) rank = i + 1;
    html += part("rank", {{"rank", std::to_string(rank)},
                          {"student", graded[i].row->student},
                          {"speedup", fmt::format("{:.2f}", mark.speedup)},
                          {"microseconds", fmt::format("{:.1f}", mark.seconds * 1e6)},
                          {"percent", percent(mark.speedup, graded[0].mark->speedup)},
                          {"tone", mark.speed_points == lab.points.speed ? "good" : ""}});
  }
  return html.empty() ? part("nothing", {{"text", "No answer's speed counts yet."}}) : html;
}

std::string lab_section(const Gradebook& book, size_t index) {
  const Lab& lab = book.labs[index];
  std::vector<Graded> graded;
  std::vector<double> scores;
  for (const Row& row : book.rows) {
    const Answer& answer = row.answers[index];
    if (answer.status != Status::kGraded) continue;
    graded.push_back({&row, &answer.mark});
    scores.push_back(answer.mark.score());
  }
  return part("lab",
              {{"title", lab.title},
               {"id", lab.id},
               {"summary", fmt::format("{} graded · median {}", graded.size(),
                                       median_text(scores, max_score(lab)))},
               {"source", book.conditions.speed},
               {"card", book.conditions.card},
               {"target", fmt::format("{:g}", lab.target)}},
              {{"spread", spread(scores, max_score(lab))},
               {"mistakes", mistakes(graded)},
               {"ranking", ranking(graded, lab)}});
}

}  // namespace

std::string overview_html(const Gradebook& book) {
  const Conditions& conditions = book.conditions;
  std::vector<std::string> facts = {fmt::format("Seed {}", conditions.seed),
                                    "warplab " + conditions.kit, conditions.compiler,
                                    conditions.options};
  if (book.deadline) facts.push_back("due " + utc_text(*book.deadline));
  std::string labs;
  for (size_t i = 0; i < book.labs.size(); ++i) labs += lab_section(book, i);
  return fill_template(embedded::overview_html,
                       {{"css", std::string(embedded::overview_css)},
                        {"conditions", escape_markup(joined(facts, " · "))},
                        {"figures", figures(book)},
                        {"notices", notices(book)},
                        {"labs", labs}});
}

}  // namespace warplab::classroom
