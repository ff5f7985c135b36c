// All that decides a grade, beside the file and the lab. A gradebook never mixes two sets of them.
#pragma once

#include <vector>

#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {
struct GradeOptions;
enum class Frontend : uint8_t;
}  // namespace warplab

namespace warplab::classroom {

struct Conditions {
  uint64_t seed = 0;
  uint64_t round = 0;     // how often --regrade was given
  std::string kit;        // the version, and a digest of the grader and common/
  std::string compiler;   // "clang 14.0.6"
  std::string toolchain;  // a digest of all that the compilers say of their versions
  std::string speed;      // "measured" or "modelled"
  std::string card;       // whose speed counts
  std::string gpu;        // that checks results; empty without one
  std::string profile;    // a digest
  std::string options;

  bool operator==(const Conditions&) const = default;
};

Conditions conditions_here(const Kit& kit, const GradeOptions& options, Frontend frontend,
                           uint64_t round);

// In words: "the seed (1, now 2)".
std::vector<std::string> differences(const Conditions& before, const Conditions& now);

// "02-tree-reduction-<digest>": results may stand side by side only if they share it.
std::string edition_of(const Lab& lab, const Conditions& conditions);

}  // namespace warplab::classroom
