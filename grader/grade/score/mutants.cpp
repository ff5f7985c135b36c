#include "grade/score/mutants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/cpp_tokens.hpp"

namespace warplab {
namespace {

using Token = std::string_view;  // into the source

constexpr auto kSwaps = std::to_array<std::pair<Token, Token>>({{"<", "<="},
                                                                {"<=", "<"},
                                                                {">", ">="},
                                                                {">=", ">"},
                                                                {"==", "!="},
                                                                {"!=", "=="},
                                                                {"&&", "||"},
                                                                {"||", "&&"},
                                                                {"+", "-"},
                                                                {"-", "+"},
                                                                {"+=", "="},
                                                                {"/", "%"},
                                                                {"%", "/"},
                                                                {"min", "max"},
                                                                {"max", "min"},
                                                                {"WARP_SIZE", "32"},
                                                                {"FULL_MASK", "0xffffffffu"},
                                                                {"__syncthreads", "__syncwarp"}});

// Leaves out what is not worth changing: strings, static_asserts, and directives other than
// #define.
std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  size_t skip_until = 0;
  for (const Token token : cpp_tokens(source)) {
    const size_t start = token.data() - source.data();
    if (start < skip_until || token.starts_with('"')) continue;
    if (token == "static_assert") {
      skip_until = std::min(source.find(';', start), source.size()) + 1;
    } else if (token == "#" && !source.substr(start).starts_with("#define")) {
      skip_until = source.find('\n', start);
    } else {
      tokens.push_back(token);
    }
  }
  return tokens;
}

class Mutator {
 public:
  explicit Mutator(const std::string& source) : source_(source), tokens_(tokens_of(source)) {}

  std::vector<Mutant> run() {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const Token token = tokens_[i];
      if (starts_statement(i)) drop_statement(i);
      if (token == "if") drop_condition(i + 1);
      change_number(token);
      for (const auto& [from, to] : kSwaps) {
        if (token == from) replace(token, to);
      }
      braces_ += static_cast<int>(token == "{") - static_cast<int>(token == "}");
      parentheses_ += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    }
    return std::move(mutants_);
  }

 private:
  bool starts_statement(size_t i) const {
    return braces_ > 0 && parentheses_ == 0 && tokens_[i - 1].find_first_of(";{}") == 0;
  }

  // The first token from `i` on that is one of `ends`, and is not between parentheses.
  size_t find_end(size_t i, std::string_view ends) const {
    for (int depth = 0; i < tokens_.size(); ++i) {
      depth += static_cast<int>(tokens_[i] == "(") - static_cast<int>(tokens_[i] == ")");
      if (depth == 0 && tokens_[i].find_first_of(ends) == 0) break;
    }
    return i;
  }

  Token text_of(size_t first, size_t last) const {
    return {tokens_[first].begin(), tokens_[last].end()};
  }

  // Keeps a `return` with a value, since a function that lacks one has undefined behaviour.
  void drop_statement(size_t first) {
    const size_t last = find_end(first, ";{}");
    if (last == tokens_.size() || last == first || tokens_[last] != ";") return;
    if (tokens_[first] == "const" || (tokens_[first] == "return" && last > first + 1)) return;
    add(text_of(first, last), ";", "the statement is dropped");
  }

  void drop_condition(size_t open) {
    const size_t close = find_end(open, ")");
    if (close < tokens_.size()) add(text_of(open, close), "(true)", "the condition is dropped");
  }

  void change_number(Token token) {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), value);
    if (error != std::errc() || token.starts_with("0x")) return;
    const std::string_view suffix(end, token.end());
    replace(token, fmt::format("{}{}", value + 1, suffix));
    if (value > 0) replace(token, fmt::format("{}{}", value - 1, suffix));
  }

  void replace(Token token, std::string_view with) {
    const size_t start = token.data() - source_.data();
    add(token, with,
        fmt::format("`{}` in column {} becomes `{}`", token, start - source_.rfind('\n', start),
                    with));
  }

  void add(Token part, std::string_view with, std::string change) {
    const auto start = part.data() - source_.data();
    const auto line = std::count(source_.begin(), source_.begin() + start, '\n') + 1;
    mutants_.push_back({static_cast<int>(line), std::move(change),
                        std::string(source_).replace(start, part.size(), with)});
  }

  const std::string& source_;
  std::vector<Token> tokens_;
  int braces_ = 0;
  int parentheses_ = 0;
  std::vector<Mutant> mutants_;
};

}  // namespace

std::vector<Mutant> mutants_of(const std::string& source) { return Mutator(source).run(); }

}  // namespace warplab
