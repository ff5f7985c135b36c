#include "build/respell.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

namespace warplab {
namespace {

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

size_t length_of_literal(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

size_t length_of_token(std::string_view text) {
  const auto through = [&](std::string_view end, size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n", 2);
  if (text.starts_with("/*")) return through("*/", 2);
  if (text.starts_with("R\""))
    return through(")" + std::string(text.substr(2, text.find('(') - 2)) + "\"", 2);
  if (text[0] == '"' || text[0] == '\'') return length_of_literal(text);
  if (!is_in_word(text[0])) return 1;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const auto continues = [&](char c) { return is_in_word(c) || (is_number && c == '\''); };
  return std::ranges::find_if_not(text, continues) - text.begin();
}

// Words, literals and single marks, without comments and spaces.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, length_of_token(text));
    text.remove_prefix(token.size());
    if (std::isspace(static_cast<unsigned char>(token[0])) == 0 && !token.starts_with("//") &&
        !token.starts_with("/*")) {
      tokens.push_back(token);
    }
  }
  return tokens;
}

struct Edit {
  size_t position;
  size_t length;
  std::string_view text;
};

}  // namespace

std::string respell_for_clang(std::string source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  const auto at = [&](size_t i) { return i < tokens.size() ? tokens[i] : ""; };
  const auto is_triple = [&](size_t i, std::string_view mark) {
    return at(i) == mark && at(i + 1) == mark && at(i + 2) == mark;
  };
  std::vector<Edit> edits;
  const auto replace = [&](size_t i, std::string_view text) {
    edits.push_back(
        {static_cast<size_t>(tokens[i].data() - source.data()), tokens[i].size(), text});
  };
  const auto join_triple = [&](size_t i, std::string_view joined) {
    if (tokens[i + 2].data() == tokens[i].data() + 2) return;
    replace(i, joined);
    replace(i + 1, "");
    replace(i + 2, "");
  };

  bool in_launch = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!in_launch && is_triple(i, "<") && at(i - 1) != "operator") {
      in_launch = true;
      join_triple(i, "<<<");
    } else if (in_launch && is_triple(i, ">") && at(i + 3) == "(") {
      in_launch = false;
      join_triple(i, ">>>");
    }
    if (at(i) == ";") in_launch = false;

    // Unlike C++'s keyword, C's may stand among the specifiers. nvcc refuses it after a keyword.
    const bool after_memory_space =
        at(i - 1) == "__shared__" || at(i - 1) == "__device__" || at(i - 1) == "__constant__";
    if (at(i) == "alignas" && after_memory_space && at(i - 2) != "extern" && at(i - 2) != "static")
      replace(i, "_Alignas");
  }
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
    source.replace(edit->position, edit->length, edit->text);
  return source;
}

}  // namespace warplab
