// The grading environment: everything that decides a grade, apart from the file and the lab. All
// the results for one lab of a gradebook come from the same environment.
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

// How many times each lab has been graded with --regrade.
using RegradeCounts = std::map<std::string, uint64_t>;

uint64_t regrade_count(const RegradeCounts& rounds, const std::string& lab);

struct GradingEnvironment {
  uint64_t seed = 0;
  RegradeCounts rounds;
  std::string kit;        // the version, and a fingerprint of the grader and common/
  std::string compiler;   // "clang 14.0.6"
  std::string toolchain;  // a fingerprint of the compilers' --version output
  std::string speed;      // "measured" or "modelled"
  std::string card;       // the card whose speed counts
  std::string gpu;        // the GPU that checks results; empty without one
  std::string profile;    // a fingerprint of the card's profile
  std::string options;

  bool operator==(const GradingEnvironment&) const = default;
};

// Returns the value for GradingEnvironment::kit.
std::string kit_version(const Kit& kit);

GradingEnvironment current_environment(const Kit& kit, const GradeOptions& options,
                                       Frontend frontend, const RegradeCounts& rounds);

// Describes each difference in words, such as "the seed (1, now 2)".
std::vector<std::string> differences(const GradingEnvironment& before,
                                     const GradingEnvironment& now);

// Returns "02-tree-reduction-<fingerprint>", which covers the environment and the lab's files.
// Results are comparable only if they share it, so it names their folder in the store. It leaves
// out the lab's target, since a stored speedup can be scored against a new target.
std::string digest_environment(const Lab& lab, const GradingEnvironment& environment);

}  // namespace warplab::classroom
