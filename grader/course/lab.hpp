// A lab, as its folder and its lab.toml describe it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/severities.hpp"

namespace warplab {

// What a rule can put a bound on. In lab.toml these are snake_case: "atomics", "bytes_to_host".
enum class Counter : uint8_t {
  // These are counted in every call. grade/score/rules.cpp says which calls a rule is judged on.
  kAtomics,
  kGlobalAtomicsPerBlock,
  kShuffles,
  kBlockBarriersPerThread,
  kLoadsPerThread,
  kWarpStepsPerBlock,
  kBytesToHost,
  // These are counted in one call at full size, with 32 lanes.
  kLaunches,
  kMainLaunchBlocks,
  kMainLaunchBlockSize,
  // The performance model counts these, on the optimised code in that same call.
  kWarpInstructions,
  kActiveLanes,
  kGlobalLoadSectors,
  kGlobalStoreSectors,
  kBankConflicts,
  kBarriers,
  kGlobalAtomics,
  kAtomicContention,
};

inline constexpr std::array kModelCounters = {
    Counter::kWarpInstructions,   Counter::kActiveLanes,     Counter::kGlobalLoadSectors,
    Counter::kGlobalStoreSectors, Counter::kBankConflicts,   Counter::kBarriers,
    Counter::kGlobalAtomics,      Counter::kAtomicContention};

std::string_view name_of(Counter counter);

// A rule's limit, which may differ between warps of 32 and of 64 lanes.
struct Bound {
  double at_32 = 0;
  double at_64 = 0;

  double at(int warp_size) const { return warp_size == 64 ? at_64 : at_32; }
};

struct Rule {
  Counter counter = Counter::kAtomics;
  std::optional<Bound> at_least;
  std::optional<Bound> at_most;
  std::string reason;
  std::string per = {};  // if the bounds are per unit of work, the unit's name, such as "element"
};

// A series of texts, each of which gives away more than the last, for a student who is stuck on one
// of the topics in `on`.
struct Hint {
  // The topic when nothing is right yet, or when no other hint fits.
  static constexpr std::string_view kStart = "start";
  // The topic when only the speed is missing.
  static constexpr std::string_view kSpeed = "speed";

  std::vector<std::string> on;  // each is kStart, kSpeed, a kind of finding, or a counter's name
  std::vector<std::string> texts;
};

struct Points {
  int results = 0;
  int synchronisation = 0;
  int speed = 0;

  int total() const { return results + synchronisation + speed; }
};

// What one timed case asks for.
struct SpeedGoal {
  double target = 1;            // the speedup over the baseline that earns all its points
  double baseline_seconds = 0;  // as modelled
};

// The values that some parameters of a case must have, by the parameter's name.
using CaseFilter = std::map<std::string, std::vector<int>>;

// A share of a lab that is graded by itself. A lab.toml with no [[parts]] has one, with no name.
struct Part {
  std::string name = {};
  CaseFilter cases = {};
  Points points = {};
  std::string synchronisation_name = "synchronisation";  // what reports call those points
  std::optional<int> partial_credit = {};                // if lab.toml sets it
  std::vector<SpeedGoal> goals = {};                     // one for each of its first timed cases
  std::vector<Rule> rules = {};                          // the whole lab's, and its own
  std::vector<Hint> hints = {};                          // its own, and then the whole lab's

  bool has_speed() const { return !goals.empty(); }
  bool needs_timed_case() const;  // for its speed, or for a rule
};

struct Lab {
  std::string id;  // the folder's name: "02-tree-reduction"
  fs::path folder;
  std::string title;
  bool is_elective = false;  // if true, it is in a course only where it is named or listed
  // If true, its blocks talk to each other. Every checked case then runs in other orders too, on a
  // card that a few blocks can fill.
  bool is_strict_between_blocks = false;
  bool allows_libraries = false;  // CUB and Thrust, which need nvcc and 32 lanes
  bool has_hidden_cases = false;  // even if this copy of the lab lacks them
  bool keeps_fixes_for_hint = false;
  Severities severities;
  std::map<Kind, int> deductions;  // in points, each once for the whole lab
  std::vector<Part> parts = {Part{}};
  std::string baseline_card;  // the card that was modelled; empty if lab.toml does not say

  Points points() const;                 // of all the parts
  std::vector<SpeedGoal> goals() const;  // likewise
  bool has_speed() const { return !goals().empty(); }
  double first_target() const { return has_speed() ? goals().front().target : 1; }

  fs::path baseline() const { return folder / "baseline.cu"; }
  bool has_baseline() const { return has_speed() || fs::exists(baseline()); }
  // Where only some parts are graded for speed, the baseline may leave the others out.
  bool baseline_answers(const Part& part) const {
    return has_speed() ? part.has_speed() : has_baseline();
  }

  // It lies among the solutions, which no template, package or public bundle has.
  fs::path hidden_folder() const {
    return folder.parent_path().parent_path() / "solutions" / id / "hidden";
  }
};

// Throws Fault; for a mistake in lab.toml, with its file and line.
Lab load_lab(const fs::path& folder);

}  // namespace warplab
