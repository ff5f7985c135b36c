// A POSIX extended regular expression, with glibc's \b, \s and \w. It takes far less time to build
// than std::regex does.
#pragma once

#include <regex.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

class Regex {
 public:
  enum Case { kExactCase, kAnyCase };

  // The text that matched, and then the part of it in each pair of parentheses. A pair that took no
  // part in the match is empty.
  using Match = std::vector<std::string_view>;

  explicit Regex(const std::string& expression, Case letters = kExactCase);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex() { regfree(&compiled_); }

  // Returns the first match that starts at `from` or later.
  std::optional<Match> find(std::string_view text, size_t from = 0) const;

  std::vector<Match> find_all(std::string_view text) const;

 private:
  regex_t compiled_{};
};

}  // namespace warplab
