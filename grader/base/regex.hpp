// A POSIX extended regular expression that ignores case. It compiles far faster than std::regex.
#pragma once

#include <regex.h>

#include <array>
#include <optional>
#include <string>

namespace warplab::classroom {

class Pattern {
 public:
  explicit Pattern(const std::string& expression) {
    regcomp(&compiled_, expression.c_str(), REG_EXTENDED | REG_ICASE);
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  // Returns where the first pair of parentheses matched, if the whole expression matches anywhere.
  std::optional<regmatch_t> find(const std::string& text) const {
    std::array<regmatch_t, 2> groups{};
    if (regexec(&compiled_, text.c_str(), groups.size(), groups.data(), 0) != 0)
      return std::nullopt;
    return groups[1];
  }

 private:
  regex_t compiled_{};
};

}  // namespace warplab::classroom
