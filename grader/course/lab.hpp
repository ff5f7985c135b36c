// A lab, as its folder and its lab.toml describe it.
#pragma once

#include <array>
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
};

struct Lab {
  std::string id;  // the folder's name: "02-tree-reduction"
  fs::path folder;
  std::string title;
  bool is_elective = false;  // if true, it is in a course only where it is named or listed
  // If true, its blocks talk to each other. Every checked case then runs in other orders too, on a
  // card that a few blocks can fill.
  bool is_strict_between_blocks = false;
  Severities severities;
  Points points;

  double target = 1;            // the speedup over the baseline that earns all the points for speed
  double baseline_seconds = 0;  // as modelled; 0 if speed is not graded
  std::string baseline_card;    // the card that was modelled; empty if lab.toml does not say

  std::vector<Rule> rules;
  std::vector<Hint> hints;

  bool has_speed() const { return baseline_seconds > 0; }
  bool needs_timed_case() const;  // for its speed, or for a rule
};

// Throws Fault; for a mistake in lab.toml, with its file and line.
Lab load_lab(const fs::path& folder);

}  // namespace warplab
