#include "base/regex.hpp"

#include <stdexcept>

namespace warplab {

Regex::Regex(const std::string& expression, Case letters) {
  const int flags = REG_EXTENDED | (letters == kAnyCase ? REG_ICASE : 0);
  if (regcomp(&compiled_, expression.c_str(), flags) != 0)
    throw std::logic_error("not a regular expression: " + expression);
}

std::optional<Regex::Match> Regex::find(std::string_view text, size_t from) const {
  std::vector<regmatch_t> groups(compiled_.re_nsub + 1);
  groups[0] = {static_cast<regoff_t>(from), static_cast<regoff_t>(text.size())};
  // The sanitizers read up to a null, even with REG_STARTEND.
  if (regexec(&compiled_, std::string(text).c_str(), groups.size(), groups.data(), REG_STARTEND) !=
      0)
    return std::nullopt;

  Match match(groups.size());
  for (size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].rm_so >= 0)
      match[i] = text.substr(groups[i].rm_so, groups[i].rm_eo - groups[i].rm_so);
  }
  return match;
}

std::vector<Regex::Match> Regex::find_all(std::string_view text) const {
  std::vector<Match> matches;
  for (size_t from = 0; from < text.size();) {
    const std::optional<Match> match = find(text, from);
    if (!match) break;
    const std::string_view whole = match->front();
    from = whole.data() - text.data() + (whole.empty() ? 1 : whole.size());
    matches.push_back(*match);
  }
  return matches;
}

}  // namespace warplab
