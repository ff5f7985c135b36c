// Where each thread and each row lies in the picture of a block.
#pragma once

#include "explain/rows.hpp"
#include "explain/svg.hpp"

namespace warplab::explain {

// A range of neighbouring threads.
struct ThreadSpan {
  uint32_t first = 0;
  uint32_t count = 0;

  uint32_t end() const { return first + count; }
  bool holds(uint32_t thread) const { return thread - first < count; }
};

struct ThreadGrid {
  ThreadSpan span;
  uint32_t warp_size = 32;
  double left = 0;
  double pitch = 0;  // from one lane to the next
  double gap = 0;    // between warps
  double bottom = 0;
  std::vector<double> ys = {};  // by row

  // A thread outside the span lies just beyond its edge.
  double x_of(uint32_t thread) const;
  double right() const { return x_of(span.end() - 1) + pitch / 2; }
  Point at(uint32_t row, uint32_t thread) const { return {x_of(thread), ys[row]}; }

  bool shows_values() const { return pitch >= 18; }
  double radius() const;  // of a thread's shape
  std::vector<ThreadSpan> warps() const;

  // Returns the runs of neighbouring threads in `threads`. No run crosses from one warp into the
  // next.
  std::vector<ThreadSpan> runs_of(const Threads& threads) const;
  std::string line_over(ThreadSpan run, double y) const;
};

// A picture on the page is narrower, since it shares the window with the source.
ThreadGrid lay_out(const Rows& rows, ThreadSpan span, double left, bool on_page);

}  // namespace warplab::explain
