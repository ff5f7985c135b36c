#include "grade/fix/slots.hpp"

#include <algorithm>

#include "base/cpp_tokens.hpp"

namespace warplab::fix {
namespace {

using Tokens = std::vector<std::string_view>;

bool is_any_of(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

Tokens tokens_outside_directives(std::string_view source) {
  Tokens tokens;
  size_t directive_end = 0;
  for (const std::string_view token : cpp_tokens(source)) {
    const size_t start = token.data() - source.data();
    if (token == "#" && start >= directive_end) {
      directive_end = source.find('\n', start);
      while (directive_end != std::string_view::npos && source[directive_end - 1] == '\\')
        directive_end = source.find('\n', directive_end + 1);
    }
    if (start >= directive_end) tokens.push_back(token);
  }
  return tokens;
}

class SlotFinder {
 public:
  explicit SlotFinder(std::string_view source)
      : source_(source), tokens_(tokens_outside_directives(source)) {}

  std::vector<Slot> run() {
    std::vector<Slot> slots;
    int line = 1;
    size_t counted = 0;
    for (size_t i = 0; i + 1 < tokens_.size(); ++i) {
      if (!take(i) || !has_room_before(tokens_[i + 1])) continue;
      const size_t end = offset_of(i) + tokens_[i].size();
      const std::string_view gap = source_.substr(end, offset_of(i + 1) - end);
      const std::string_view rest = gap.substr(0, gap.find('\n'));
      if (rest == gap ||
          (rest.find("/*") < rest.find("//") && rest.find("*/") == std::string_view::npos))
        continue;
      line += static_cast<int>(std::count(&source_[counted], &source_[end], '\n'));
      counted = end;
      slots.push_back({line, end, braces_.size(), braces_.back().indent});
    }
    return slots;
  }

 private:
  // What lies between a pair of braces, or else the whole file.
  struct Braces {
    bool holds_statements = false;  // rather than members, initialisers or declarations
    bool is_constexpr = false;
    std::string indent = {};
    int parentheses = 0;
    int open_dos = 0;  // which still lack their `while`
  };

  size_t offset_of(size_t i) const { return tokens_[i].data() - source_.data(); }

  std::string indent_of(size_t i) const {
    const size_t start = source_.rfind('\n', offset_of(i)) + 1;
    return std::string(source_.substr(start, source_.find_first_not_of(" \t", start) - start));
  }

  void open_braces(size_t i) {
    const auto has = [&](std::string_view word) {
      return std::find(&tokens_[statement_start_], &tokens_[i], word) != &tokens_[i];
    };
    const Braces& outer = braces_.back();
    const std::string_view before = i == 0 ? "" : tokens_[i - 1];
    const bool holds_statements =
        is_any_of(before, {")", "else", "do", "const", "noexcept", "mutable"}) ||
        (outer.holds_statements ? is_any_of(before, {";", "{", "}", ":"}) : has("->") && !has("="));
    braces_.push_back({holds_statements,
                       outer.is_constexpr || (!outer.holds_statements && has("constexpr")),
                       indent_of(i + 1)});
  }

  // Returns whether a statement may end with this token, or start after it.
  bool take(size_t i) {
    const std::string_view token = tokens_[i];
    Braces& own = braces_.back();
    own.parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (token == "do") ++own.open_dos;
    if (token == "while" && own.open_dos > 0) --own.open_dos;
    if (!is_any_of(token, {";", "{", "}"})) return false;
    const bool was_in_statements = own.holds_statements;
    if (token == "{") open_braces(i);
    if (token == "}" && braces_.size() > 1) braces_.pop_back();
    statement_start_ = i + 1;
    return token != "}" || was_in_statements;
  }

  bool has_room_before(std::string_view next) const {
    const Braces& own = braces_.back();
    return own.holds_statements && !own.is_constexpr && own.parentheses == 0 && own.open_dos == 0 &&
           !is_any_of(next, {"else", "catch", ";", ",", ")"});
  }

  std::string_view source_;
  Tokens tokens_;
  std::vector<Braces> braces_ = std::vector<Braces>(1);
  size_t statement_start_ = 0;
};

}  // namespace

std::vector<Slot> slots_in(std::string_view source) { return SlotFinder(source).run(); }

}  // namespace warplab::fix
