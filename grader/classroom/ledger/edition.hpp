// An edition of a lab is everything that decides a report, apart from the file that is graded. All
// the marks for one lab come from one edition.
#pragma once

#include <optional>
#include <vector>

#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {
struct GradeOptions;
enum class Frontend : uint8_t;
}  // namespace warplab

namespace warplab::classroom {

struct GradingEnvironment {
  std::string kit;        // the version, and a hash of the grader and common/
  std::string compiler;   // "clang 14.0.6"
  std::string toolchain;  // a hash of the compilers' --version output
  std::string speed;      // "measured" or "modelled"
  std::string card;       // the card whose speed counts
  std::string gpu;        // the GPU that checks results; empty without one
  std::string profile;    // a hash of the card's profile
  std::string options;

  bool operator==(const GradingEnvironment&) const = default;
};

GradingEnvironment current_environment(const Kit& kit, const GradeOptions& options,
                                       Frontend frontend);

// Describes each difference in words, such as "the compiler (clang 14.0.6, now clang 19.1.7)".
std::vector<std::string> differences(const GradingEnvironment& before,
                                     const GradingEnvironment& now);

struct Edition {
  std::string key;       // "02-tree-reduction-<hash>", which names its folder of reports
  std::string lab_hash;  // see hash_lab
  GradingEnvironment environment;
  uint64_t seed = 0;
  uint64_t regrades = 0;  // how often the lab has been graded with --regrade
};

// Covers the lab's files, its hidden cases and all of its lab.toml, but for what no report depends
// on. That includes the target of a lab that has just one, since a stored speedup can be scored
// against a new one.
std::string hash_lab(const Lab& lab);

// What a run asks for, for one lab.
struct LabPlan {
  std::string folder;
  uint64_t seed = 0;
  uint64_t regrades = 0;
  std::optional<Edition> binding;  // that of the lab's marks, unless it has none or is regraded
  std::optional<std::string> gpu;  // that of the other labs, which a new lab must use too
  std::vector<std::string> files;  // the SHA-256 of each file that needs a report
};

// Returns nothing if the kit or the compiler has changed, so that the lab's marks stand and nothing
// of it can be graded. Throws Fault if the run asks for something else than those marks had.
std::optional<Edition> edition_for(const LabPlan& plan, const Lab& lab,
                                   const GradingEnvironment& environment);

}  // namespace warplab::classroom
