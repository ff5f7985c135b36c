#include "simulator/ptx/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulator/ptx/syntax.hpp"

namespace warplab::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_char(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         c == '%' || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

Token Lexer::next() {
  const Token token = token_;
  if (token.kind == Token::kEnd) fail("it ends too early");
  advance();
  return token;
}

bool Lexer::take(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!take(text)) fail(fmt::format("expected '{}', found '{:.40}'", text, token_.text));
}

std::string_view Lexer::expect(Token::Class kind, std::string_view what) {
  if (token_.kind != kind) fail(fmt::format("expected {}, found '{:.40}'", what, token_.text));
  return next().text;
}

void Lexer::skip_line(int line) {
  while (token_.kind != Token::kEnd && token_.line == line) advance();
}

void Lexer::skip_past(std::string_view text) {
  while (!take(text)) next();
}

void Lexer::fail(const std::string& problem) const {
  throw Error(fmt::format("line {} of the PTX: {}", token_.line, problem));
}

void Lexer::skip_space() {
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (c == '\n') ++token_.line;
    if (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
      ++position_;
    } else if (c == '/' && char_at(position_ + 1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && char_at(position_ + 1) == '*') {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) fail("a comment never ends");
      token_.line += static_cast<int>(std::count(&text_[position_], &text_[end], '\n'));
      position_ = end + 2;
    } else {
      return;
    }
  }
}

void Lexer::scan_string() {
  const size_t start = ++position_;
  while (char_at(position_) != '"') {
    if (position_ >= text_.size()) fail("a string never ends");
    position_ += text_[position_] == '\\' ? 2 : 1;
  }
  token_.kind = Token::kString;
  token_.text = text_.substr(start, position_++ - start);
}

void Lexer::scan_word(Token::Class kind) {
  const size_t start = position_++;
  for (;;) {
    const char c = char_at(position_);
    if (is_word_char(c) || (kind == Token::kNumber && c == '.')) {
      ++position_;
    } else if (kind == Token::kDotted && c == ':' && char_at(position_ + 1) == ':') {
      position_ += 2;
    } else {
      break;
    }
  }
  token_.kind = kind;
  token_.text = text_.substr(start, position_ - start);
}

void Lexer::advance() {
  skip_space();
  const char c = char_at(position_);
  if (position_ >= text_.size()) {
    token_.kind = Token::kEnd;
    token_.text = {};
  } else if (c == '"') {
    scan_string();
  } else if (is_digit(c)) {
    scan_word(Token::kNumber);
  } else if (is_word_char(c)) {
    scan_word(Token::kWord);
  } else if (c == '.') {
    scan_word(Token::kDotted);
  } else {
    token_.kind = Token::kPunctuation;
    token_.text = text_.substr(position_++, 1);
  }
}

std::string unescape(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      result += text[i];
    } else if (i + 3 < text.size() && is_digit(text[i + 1])) {
      result += static_cast<char>((text[i + 1] - '0') * 64 + (text[i + 2] - '0') * 8 +
                                  (text[i + 3] - '0'));
      i += 3;
    } else {
      result += text[++i];
    }
  }
  return result;
}

}  // namespace warplab::ptx
