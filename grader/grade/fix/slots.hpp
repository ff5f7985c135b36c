// The places in a source file where a statement can be added on a line of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab::fix {

struct Slot {
  int after_line = 0;
  size_t offset = 0;  // in the source, just past the last token of that line
  size_t depth = 0;   // in braces
  std::string indent;
};

// These are in order, and lie between the statements of functions. A slot never comes between an
// `if` or a loop and its body, and so adds to the code without changing what is there.
std::vector<Slot> slots_in(std::string_view source);

}  // namespace warplab::fix
