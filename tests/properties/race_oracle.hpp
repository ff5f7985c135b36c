// The race rule by brute force: a graph of all events, its transitive closure, and every pair of
// accesses compared byte by byte. It shares no code with the simulator.
#pragma once

#include "race_program.hpp"

namespace warplab::races {

enum class Verdict : uint8_t { kClean, kWarning, kError };

// The two are nearly always one. They part where the checker saves itself a record, and may then
// come down on either side:
// - whether an order that is part streams and part flags between overlapping kernels counts;
// - which threads have seen an atomic write, once some thread has, and whether that helps an atomic
//   of too narrow a scope.
struct Verdicts {
  Verdict most_lenient;
  Verdict strictest;
};

// `log` holds what each atomic read saw in one execution.
Verdicts judge(const Program& program, const std::vector<uint32_t>& log);

}  // namespace warplab::races
