// Counts how threads pass the places where a barrier or a fence might go, so that the likeliest can
// be tried first. The caller marks each such place with a fence.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "base/finding.hpp"

namespace warplab::sim {

class CallTree;
class Observers;

// An access that matters to a race: one on its lines, or else an atomic or volatile one, a flag.
struct RaceAccess {
  int line = 0;
  bool is_flag = false;
};

struct Passage {
  uint64_t count = 0;           // once for each thread
  bool by_whole_warps = true;   // the live lanes of a warp always pass it together
  bool by_whole_blocks = true;  // and the warps of a block equally often
  // Whether some warp makes such an access before it, or after it, with no block barrier between.
  bool follows_access = false;
  bool precedes_access = false;
  uint64_t distance = UINT64_MAX;  // the fewest places that lie between such an access and it
  // The accesses on either side, when a warp first passed it between two.
  std::optional<std::pair<RaceAccess, RaceAccess>> between = {};
};

struct Passages {
  // The caller sets these two.
  std::set<SourceLine> racing_lines;
  bool follows_flags = false;

  std::map<SourceLine, Passage> places = {};
};

void add_passage_counter(Observers& observers, Passages& passages, const CallTree& calls);

}  // namespace warplab::sim
