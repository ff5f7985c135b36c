// A lab, as its folder and its lab.toml describe it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace warplab {

// What a rule can put a bound on. In lab.toml these are snake_case: "atomics", "bytes_to_host".
enum class Counter : uint8_t {
  // The largest value in any checked case, on the code as written.
  kAtomics,
  kGlobalAtomicsPerBlock,
  kShuffles,
  kBlockBarriersPerThread,
  kLoadsPerThread,
  kWarpStepsPerBlock,
  // Of one call at full size, with 32 lanes.
  kLaunches,
  kMainLaunchBlocks,
  kMainLaunchBlockSize,
  kBytesToHost,  // and in the checked cases
  // Of the optimised code in that call, as the model counts them.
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
  std::string per = {};  // if the bounds are for each unit of work, the name of that: "element"
};

// Texts that give away more and more, for an answer that is stuck on one of some topics.
struct Hint {
  static constexpr std::string_view kStart =
      "start";  // nothing is right yet, or no other hint fits
  static constexpr std::string_view kSpeed = "speed";  // only the speed is missing

  std::vector<std::string> on;  // those two, kinds of finding, and the counters of rules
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
  bool is_elective = false;  // a course has it only if it asks for it
  // Two habits that work on today's cards are errors: to count on blocks starting in rising order,
  // and to read a flag with no fence after it.
  bool is_strict_between_blocks = false;
  Points points;

  // A lab of format 1 lists its cases in lab.toml. These hand them to common/format1/adapter.cpp.
  std::vector<std::string> format1_macros;

  double target = 1;
  double baseline_seconds = 0;  // as modelled; 0 if speed is not graded
  std::string baseline_card;    // that it was modelled on; empty if lab.toml does not say

  std::vector<Rule> rules;
  std::vector<Hint> hints;

  bool has_speed() const { return baseline_seconds > 0; }
  bool needs_timed_case() const;  // for its speed, or for a rule
};

// Throws Fault; for a mistake in lab.toml, with its file and line.
Lab load_lab(const fs::path& folder);

}  // namespace warplab
