// What a page says that a command prints, or that a file holds.
#pragma once

#include "page.hpp"

namespace warplab {

// From a `console` block: a line that starts with "$ ", and the lines up to the next such.
struct Transcript {
  std::string place;
  std::string command;
  Lines output;
};

std::vector<Transcript> transcripts_in(const Page& page);

// Whether `quoted` is the whole of `text`, apart from blank lines and the amount of spacing.
//
//   ...  or  // ...   on a line of its own, stands for any number of lines
//   ...               within a line, stands for any part of that line
//   ~9000             stands for a count within a fifth of 9000, since compilers differ
bool is_quote_of(const Lines& quoted, std::string_view text);

}  // namespace warplab
