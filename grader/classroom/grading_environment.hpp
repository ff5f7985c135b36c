// All that decides a grade, beside the file and the lab. No lab of a gradebook mixes two sets.
#pragma once

#include <map>
#include <vector>

#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {
struct GradeOptions;
enum class Frontend : uint8_t;
}  // namespace warplab

namespace warplab::classroom {

// How often each lab was given --regrade.
using RegradeCounts = std::map<std::string, uint64_t>;

uint64_t regrade_count(const RegradeCounts& rounds, const std::string& lab);

struct Conditions {
  uint64_t seed = 0;
  RegradeCounts rounds;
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

// As Conditions::kit has it.
std::string kit_version(const Kit& kit);

Conditions current_environment(const Kit& kit, const GradeOptions& options, Frontend frontend,
                               const RegradeCounts& rounds);

// In words: "the seed (1, now 2)".
std::vector<std::string> differences(const Conditions& before, const Conditions& now);

// "02-tree-reduction-<digest>": results may stand side by side only if they share it. The lab's
// target is no part of it, since a stored speedup can be held to another.
std::string digest_environment(const Lab& lab, const Conditions& environment);

}  // namespace warplab::classroom
