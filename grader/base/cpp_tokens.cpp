#include "base/cpp_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace warplab {
namespace {

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// A string or character literal that is never closed ends with its line.
size_t length_of_literal(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

size_t length_of_operator(std::string_view text) {
  for (const std::string_view known :
       {"<<<", ">>>", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
        "->", "+=", "-=", "/=", "%="}) {
    if (text.starts_with(known)) return known.size();
  }
  return 1;
}

// A comment counts as a token here. The length may run past the end of a text that is cut short.
size_t length_of_token(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n");
  if (text.starts_with("/*")) return through("*/");
  if (text.starts_with("R\""))
    return through(")" + std::string(text.substr(2, text.find('(') - 2)) + "\"");
  if (text[0] == '"' || text[0] == '\'') return length_of_literal(text);
  if (!is_in_word(text[0])) return length_of_operator(text);
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const auto continues = [&](char c) {
    return is_in_word(c) || (is_number && (c == '\'' || c == '.'));
  };
  return std::ranges::find_if_not(text, continues) - text.begin();
}

}  // namespace

std::vector<std::string_view> cpp_tokens(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, length_of_token(source));
    source.remove_prefix(token.size());
    const bool is_comment = token.starts_with("//") || token.starts_with("/*");
    if (!is_comment && std::isspace(static_cast<unsigned char>(token[0])) == 0)
      tokens.push_back(token);
  }
  return tokens;
}

}  // namespace warplab
