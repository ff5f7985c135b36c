// Cases as --case takes them: "rows=64,columns=17", "n=256,in=1;0@64-127" or "n=4099 then n=5".
#pragma once

#include "course/problem.hpp"

namespace warplab {

// Calls that are made in turn, in one process.
using CaseSequence = std::vector<Case>;

// Leaves out the fixed parameters that would be guessed rightly.
std::string to_text(const Problem& problem, const CaseSequence& calls);

// A lab may fill the same case differently in each tier, so this returns a sequence for each way.
// Throws Fault if the text is not that of cases which the lab lists or allows.
std::vector<CaseSequence> parse_cases(const Problem& problem, const std::string& text,
                                      int warp_size);

}  // namespace warplab
