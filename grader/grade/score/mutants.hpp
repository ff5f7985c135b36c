// Small faulty changes to a right answer. Those that a lab's cases let through show where the cases
// are weak, unless they are still right.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct Mutant {
  int line;
  std::string change;  // "`<` in column 9 becomes `<=`"
  std::string source;
};

// In the order of the source. Some will not build, since this reads tokens and not C++.
std::vector<Mutant> mutants_of(const std::string& source);

}  // namespace warplab
