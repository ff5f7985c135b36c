#include "simulator/checkers/barrier_place.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Returns the call stack of `site`, from the call in the kernel down to `site` itself.
std::vector<Site> call_stack_of(const CallTree& calls, Site site) {
  std::vector<Site> stack = {site};
  for (const CallFrame* frame = &calls.frame_of_site(site); frame->caller != nullptr;
       frame = frame->caller)
    stack.push_back(frame->caller->first_site + frame->call_pc);
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace

Facts place_for_barrier(const CallTree& calls, Site a, Site b, Site last_barrier) {
  // Lines can be compared only within the innermost call that has both accesses.
  const std::vector<Site> to_a = call_stack_of(calls, a);
  const std::vector<Site> to_b = call_stack_of(calls, b);
  size_t depth = 0;
  bool in_loop = false;
  for (; depth + 1 < std::min(to_a.size(), to_b.size()) && to_a[depth] == to_b[depth]; ++depth)
    in_loop |= calls.instruction_at(to_a[depth]).in_loop;
  in_loop |= calls.instruction_at(to_a[depth]).in_loop && calls.instruction_at(to_b[depth]).in_loop;

  Facts facts;
  if (in_loop) facts["in_loop"];
  const auto [first, last] = std::minmax({calls.line_of(to_a[depth]), calls.line_of(to_b[depth])});
  if (first == last) facts["one_line"];
  if (first == last || first.file != last.file) return facts;

  bool barrier_is_between = false;
  if (last_barrier != kNowhere) {
    const std::vector<Site> to_barrier = call_stack_of(calls, last_barrier);
    if (to_barrier.size() > depth &&
        &calls.frame_of_site(to_barrier[depth]) == &calls.frame_of_site(to_a[depth])) {
      const SourceLine line = calls.line_of(to_barrier[depth]);
      barrier_is_between = first < line && line <= last;
    }
  }
  facts[barrier_is_between ? "first_line" : "line_before"] = std::to_string(first.line);
  facts[barrier_is_between ? "last_line" : "line_after"] = std::to_string(last.line);
  return facts;
}

}  // namespace warplab::sim
