// The views of a run, and the choice of the one to show first.
#pragma once

#include "explain/rows.hpp"
#include "grade/run/traced.hpp"

namespace warplab::explain {

enum class View : uint8_t { kLaunches, kBlock, kWarp, kMemory, kFault };

// What the user asked for.
struct ViewRequest {
  std::optional<View> view = {};
  std::optional<uint64_t> launch = {};  // from 1
  std::optional<uint64_t> block = {};
  std::optional<uint64_t> thread = {};
};

// A view, and the place in the run that it shows.
struct Viewpoint {
  View view = View::kLaunches;
  const sim::TracedLaunch* launch = nullptr;  // null if no kernel ran
  uint64_t block = 0;
  uint32_t thread = 0;
  std::optional<uint32_t> row = {};
  std::optional<uint32_t> finding = {};  // the finding whose line is highlighted
};

// A finding that cites steps, and so can be drawn on particular threads.
struct ShownFault {
  uint32_t fault = 0;    // in Trace::faults
  uint32_t finding = 0;  // in TracedRun::findings
};

// These are in the order of the findings. Faults whose findings were merged or dropped are left
// out.
std::vector<ShownFault> shown_faults(const TracedRun& run);

// "race 2: thread 1 reads s[0] while thread 0 writes it", "error 1: ..."
std::string caption_of(const TracedRun& run, const ShownFault& shown);

// Returns the places where a finding can be seen, beginning with its first line. A line of host
// code gets the view of the launches, and a finding with no line gets nothing.
std::vector<Viewpoint> viewpoints_of(const TracedRun& run, uint32_t finding);

// Returns what was requested, or else the first fault, or else the most informative view. Throws
// Fault if the request names a launch, a block or a thread that the run did not have.
Viewpoint choose_viewpoint(const TracedRun& run, const ViewRequest& request);

// Only a page has the view of a fault. It opens there, unless the user has asked for another place,
// or the fault is of threads that never come, which the view of their block shows better.
Viewpoint for_page(const TracedRun& run, Viewpoint point, const ViewRequest& request);

}  // namespace warplab::explain
