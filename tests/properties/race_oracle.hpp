// Decides by brute force whether a program has a race. It builds the happens-before graph of all
// events, takes its transitive closure, and compares every pair of accesses byte by byte. It shares
// no code with the simulator.
#pragma once

#include "race_program.hpp"

namespace warplab::races {

enum class Verdict : uint8_t { kClean, kWarning, kError };

// The range of verdicts that the checker may give. The two ends are nearly always equal. They
// differ in two cases, in which the checker keeps less history than an exact answer needs:
//
//   - Two accesses are ordered partly by streams, and partly by flags between overlapping kernels.
//   - Some thread has seen an atomic write, and the verdict depends on which threads have, or on
//     whether that excuses an atomic of too narrow a scope.
struct Verdicts {
  Verdict most_lenient;
  Verdict strictest;
};

// `log` holds what each atomic read saw in one execution.
Verdicts judge(const Program& program, const std::vector<uint32_t>& log);

}  // namespace warplab::races
