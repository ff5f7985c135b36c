#include "course/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "base/text.hpp"

namespace warplab {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

// Takes a question's number off the front of the line, or returns 0.
size_t take_number(std::string_view& line, const std::regex& pattern) {
  constexpr size_t kLongestStart = 40;
  const std::string start(line.substr(0, kLongestStart));
  std::smatch found;
  if (!std::regex_search(start, found, pattern, std::regex_constants::match_continuous)) return 0;
  line.remove_prefix(found.length());
  return std::stoul(found[1]);
}

const std::regex& plain_number() {
  static const std::regex pattern(R"((?:Q|Question )?(\d{1,2})[.):](?!\d) *)", std::regex::icase);
  return pattern;
}

}  // namespace

std::vector<std::string> questions_of(const fs::path& kit_root, const std::string& lab) {
  const std::string handout = read_source_or_empty(kit_root / "handouts" / (lab + ".md"));
  std::vector<std::string> questions;
  bool is_inside = false;
  for (std::string_view line : split_lines(handout)) {
    if (line.starts_with("## ")) is_inside = trimmed(line) == "## Questions";
    if (!is_inside) continue;
    if (take_number(line, plain_number()) > 0)
      questions.emplace_back(trimmed(line));
    else if (!questions.empty() && line.starts_with(' '))
      questions.back().append(" ").append(trimmed(line));
  }
  return questions;
}

std::string blank_answers(const std::vector<std::string>& questions) {
  std::string text =
      "# Written answers\n\nWrite each answer under its question, and keep the headings.\n";
  for (size_t i = 0; i < questions.size(); ++i)
    text += fmt::format("\n## Question {}\n\n> {}\n\n", i + 1, questions[i]);
  return text;
}

std::map<size_t, std::string> split_answers(const std::string& text,
                                            const std::vector<std::string>& questions) {
  static const std::regex heading(R"(#+ *(?:Q|Question *)?(\d{1,2})\b[.):]? *)", std::regex::icase);
  const std::string blank = blank_answers(questions);
  const std::vector<std::string_view> template_lines = split_lines(blank);
  const std::vector<std::string_view> lines = split_lines(text);
  // If the file has headings, a plain number is an item of the student's own list, not a question.
  const bool has_headings = std::ranges::any_of(
      lines, [](std::string_view line) { return take_number(line, heading) > 0; });

  std::map<size_t, std::string> answers;
  size_t current = 0;
  for (std::string_view line : lines) {
    std::string_view rest = line;
    const size_t number = take_number(rest, has_headings ? heading : plain_number());
    if (number > (has_headings ? 0 : current) && number <= questions.size()) {
      current = number;
      line = rest;
    }
    if (trimmed(line).empty() || std::ranges::count(template_lines, trimmed(line)) == 0)
      answers[current].append(line).append("\n");
  }
  for (auto& [number, answer] : answers) answer = std::string(trimmed(answer));
  std::erase_if(answers, [](const auto& answer) { return answer.second.empty(); });
  return answers;
}

}  // namespace warplab
