#include "course/questions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/regex.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

// Takes a question's number off the front of the line, if it has one.
bool take_number(std::string_view& line) {
  static const Regex number("^(Q|Question )?[0-9]{1,2}[.):]([0-9]?) *", Regex::kAnyCase);
  const auto found = number.find(line);
  if (!found || !found->back().empty()) return false;  // "1.5 times" has none
  line.remove_prefix(found->front().size());
  return true;
}

}  // namespace

std::vector<std::string> questions_of(const fs::path& kit_root, const std::string& lab) {
  const std::string handout = read_source_or_empty(kit_root / "handouts" / (lab + ".md"));
  std::vector<std::string> questions;
  bool is_inside = false;
  for (std::string_view line : split_lines(handout)) {
    if (line.starts_with("## ")) is_inside = trimmed(line) == "## Questions";
    if (!is_inside) continue;
    if (take_number(line))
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

}  // namespace warplab
