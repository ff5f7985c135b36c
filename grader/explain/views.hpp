// The three distances from which a run can be seen, and which of them to show first.
#pragma once

#include "explain/rows.hpp"
#include "run/traced.hpp"

namespace warplab::explain {

enum class View : uint8_t { kLaunches, kBlock, kWarp };

// What the user asked for.
struct Wish {
  std::optional<View> view = {};
  std::optional<uint64_t> launch = {};  // from 1
  std::optional<uint64_t> block = {};
  std::optional<uint64_t> thread = {};
};

struct Viewpoint {
  View view = View::kLaunches;
  const sim::TracedLaunch* launch = nullptr;  // null if no kernel ran
  uint64_t block = 0;
  uint32_t thread = 0;
};

// A race among the run's findings.
struct ShownRace {
  uint32_t race = 0;     // in Trace::races
  uint32_t finding = 0;  // in TracedRun::findings
};

// In the order of the findings. The checker reports more races than it finally shows.
std::vector<ShownRace> shown_races(const TracedRun& run);

// "race 2: thread 1 reads s[0] while thread 0 writes it"
std::string caption_of(const TracedRun& run, const ShownRace& shown);

// Goes to the first fault, or else to the view that tells most. Throws Fault if the wish names
// what the run did not have.
Viewpoint choose_viewpoint(const TracedRun& run, const Wish& wish);

}  // namespace warplab::explain
