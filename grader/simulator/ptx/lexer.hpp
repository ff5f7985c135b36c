// Splits PTX into tokens, one at a time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warplab::ptx {

struct Token {
  enum Class : uint8_t { kEnd, kWord, kDotted, kNumber, kString, kPunctuation };
  Class kind = kEnd;
  std::string_view text;  // A kDotted keeps its dot, and a kString loses its quotes.
  int line = 1;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  const Token& peek() const { return token_; }
  Token next();
  bool at(std::string_view text) const {
    return token_.kind != Token::kString && token_.text == text;
  }
  // Consumes the next token if it is `text`, and returns whether it was.
  bool take(std::string_view text);
  // These consume the next token, and throw ptx::Error if it is not the expected one.
  void expect(std::string_view text);
  std::string_view expect(Token::Class kind, std::string_view what);
  void skip_line(int line);
  void skip_past(std::string_view text);

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void advance();
  void skip_space();
  void scan_string();
  void scan_word(Token::Class kind);
  char char_at(size_t position) const { return position < text_.size() ? text_[position] : '\0'; }

  std::string_view text_;
  size_t position_ = 0;
  Token token_;
};

// Undoes the backslash escapes of a string token.
std::string unescape(std::string_view text);

}  // namespace warplab::ptx
