// The ways in which a run can be seen, and which of them to show first.
#pragma once

#include "explain/rows.hpp"
#include "run/traced.hpp"

namespace warplab::explain {

enum class View : uint8_t { kLaunches, kBlock, kWarp, kMemory };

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
  std::optional<uint32_t> row = {};
  std::optional<uint32_t> finding = {};  // whose line is marked
};

// A finding that speaks of certain threads.
struct ShownFault {
  uint32_t fault = 0;    // in Trace::faults
  uint32_t finding = 0;  // in TracedRun::findings
};

// In the order of the findings. The checkers report more faults than they finally show.
std::vector<ShownFault> shown_faults(const TracedRun& run);

// "race 2: thread 1 reads s[0] while thread 0 writes it", "error 1: ..."
std::string caption_of(const TracedRun& run, const ShownFault& shown);

// Where a finding can be seen, beginning at its first line. A line of the host has the view of the
// launches, and a finding with no line has none.
std::vector<Viewpoint> viewpoints_of(const TracedRun& run, uint32_t finding);

// Goes to the first fault, or else to the view that tells most. Throws Fault if the wish names
// what the run did not have.
Viewpoint choose_viewpoint(const TracedRun& run, const Wish& wish);

}  // namespace warplab::explain
