#include "classroom/intake/written_text.hpp"

#include <algorithm>

#include "base/regex.hpp"
#include "base/text.hpp"
#include "course/questions.hpp"

namespace warplab::classroom {
namespace {

using Starts = std::map<size_t, size_t>;  // the question that starts on each line

Starts find_starts(const std::vector<std::string_view>& lines, const Regex& pattern,
                   size_t questions) {
  constexpr size_t kLongestStart = 40;
  Starts starts;
  bool is_code = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    is_code ^= lines[i].starts_with("```");
    const std::string start(lines[i].substr(0, kLongestStart));
    if (is_code || !pattern.find(start)) continue;
    if (const size_t number = std::stoul(start.substr(start.find_first_of("0123456789")));
        number >= 1 && number <= questions)
      starts[i] = number;
  }
  return starts;
}

// Only the plainest style of heading in a file starts questions, so that a student's own headings
// and lists stay where they are. Bare numbers must rise, or some of them are such a list.
Starts question_starts(const std::vector<std::string_view>& lines, size_t questions) {
  static const std::string ending = "([.):*]([^0-9]|$)|$)";
  static const Regex kStyles[] = {
      Regex("^#+ *Question *[0-9]{1,2}([^0-9a-z]|$)", Regex::kAnyCase),
      Regex("^[#* ]*Q(uestion)? *[0-9]{1,2} *" + ending, Regex::kAnyCase),
      Regex("^#+ *[0-9]{1,2} *" + ending, Regex::kAnyCase),
      Regex("^[0-9]{1,2}[.):]([^0-9]|$)", Regex::kAnyCase)};
  for (const Regex& style : kStyles) {
    Starts starts = find_starts(lines, style, questions);
    const auto falls = [](const auto& a, const auto& b) { return a.second >= b.second; };
    if (&style >= &kStyles[2] && std::ranges::adjacent_find(starts, falls) != starts.end())
      return {};
    if (!starts.empty()) return starts;
  }
  return {};
}

}  // namespace

std::map<size_t, std::string> answers_by_question(const std::string& text,
                                                  const std::vector<std::string>& questions) {
  const std::string form = blank_answers(questions);
  const std::vector<std::string_view> form_lines = split_lines(form);
  const std::vector<std::string_view> lines = split_lines(text);
  const Starts starts = question_starts(lines, questions.size());
  std::map<size_t, std::string> answers;
  size_t current = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (starts.contains(i)) current = starts.at(i);
    const std::string line = one_line(lines[i]);
    if (line.empty() || std::ranges::count(form_lines, line) == 0)
      answers[current].append(lines[i]).append("\n");
  }
  for (auto& [number, answer] : answers) {
    answer.erase(answer.find_last_not_of(" \t\n") + 1);
    answer.erase(0, answer.find_first_not_of('\n'));
  }
  std::erase_if(answers, [](const auto& answer) { return answer.second.empty(); });
  return answers;
}

}  // namespace warplab::classroom
