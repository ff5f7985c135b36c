#include "transcript.hpp"

#include <charconv>
#include <cstdlib>
#include <span>
#include <stdexcept>

#include "base/text.hpp"

namespace warplab {
namespace {

// Takes the number off the front of `text`; -1 if there is none.
int64_t take_count(std::string_view& text) {
  int64_t count = -1;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), count).ptr - text.begin());
  return count;
}

bool line_matches(std::string_view quoted, std::string_view line) {
  while (!quoted.empty()) {
    if (quoted.starts_with("...")) {
      for (size_t skipped = 0; skipped <= line.size(); ++skipped) {
        if (line_matches(quoted.substr(3), line.substr(skipped))) return true;
      }
      return false;
    }
    const char next = quoted.front();
    quoted.remove_prefix(1);
    if (const int64_t about = next == '~' ? take_count(quoted) : -1; about >= 0) {
      if (5 * std::abs(take_count(line) - about) > about) return false;
    } else if (line.starts_with(next)) {
      line.remove_prefix(1);
    } else {
      return false;
    }
  }
  return line.empty();
}

bool lines_match(std::span<const std::string> quoted, std::span<const std::string> lines) {
  if (quoted.empty()) return lines.empty();
  if (quoted.front() == "..." || quoted.front() == "// ...") {
    for (size_t skipped = 0; skipped <= lines.size(); ++skipped) {
      if (lines_match(quoted.subspan(1), lines.subspan(skipped))) return true;
    }
    return false;
  }
  return !lines.empty() && line_matches(quoted.front(), lines.front()) &&
         lines_match(quoted.subspan(1), lines.subspan(1));
}

Lines without_spacing(std::string_view text) {
  Lines lines;
  for (const std::string_view line : split_lines(text)) {
    if (const Lines words = words_of(line); !words.empty()) lines.push_back(joined(words));
  }
  return lines;
}

}  // namespace

std::vector<Transcript> transcripts_in(const Page& page) {
  std::vector<Transcript> found;
  for (const Block& block : page.blocks) {
    if (block.info != Lines{"console"}) continue;
    if (block.lines.empty() || !block.lines.front().starts_with("$ "))
      throw std::runtime_error(block.place + ": a transcript must start with a command");
    for (const std::string& line : block.lines) {
      if (line.starts_with("$ ")) {
        found.push_back({.place = block.place, .command = line.substr(2)});
      } else if (!line.empty()) {
        found.back().output.push_back(line);
      }
    }
  }
  return found;
}

bool is_quote_of(const Lines& quoted, std::string_view text) {
  return lines_match(without_spacing(joined(quoted, "\n")), without_spacing(text));
}

}  // namespace warplab
