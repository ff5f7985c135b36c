// The picture of one block, or of one of its warps: threads across, steps down.
#pragma once

#include "explain/thread_grid.hpp"
#include "grade/run/traced.hpp"

namespace warplab::explain {

struct BlockScene {
  const TracedRun& run;
  const sim::TracedLaunch& launch;
  uint64_t block;
  const Rows& rows;

  ThreadSpan whole() const { return {0, launch.block_size()}; }
  ThreadSpan warp_of(uint32_t thread) const;
};

// On the page, rows have their line numbers and can be picked.
Figure draw_threads(const BlockScene& scene, ThreadSpan span, bool on_page);

}  // namespace warplab::explain
