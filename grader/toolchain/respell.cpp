#include "toolchain/respell.hpp"

#include <string_view>
#include <vector>

#include "base/cpp_tokens.hpp"

namespace warplab {
namespace {

// A launch's brackets may be spaced in any way, so each punctuation character stands alone.
std::vector<std::string_view> tokens_with_operators_split(std::string_view source) {
  std::vector<std::string_view> tokens;
  for (const std::string_view token : cpp_tokens(source)) {
    if (token.find_first_not_of("<>=!&|+-/%") != std::string_view::npos) {
      tokens.push_back(token);
      continue;
    }
    for (size_t i = 0; i < token.size(); ++i) tokens.push_back(token.substr(i, 1));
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
  const std::vector<std::string_view> tokens = tokens_with_operators_split(source);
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
