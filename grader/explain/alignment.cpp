#include "explain/alignment.hpp"

#include <algorithm>
#include <list>

namespace warplab::explain {
namespace {

using sim::TracedStep;
using Alignment = std::list<AlignedSteps>;

bool matches(const AlignedSteps& aligned, const TracedStep& step) {
  return aligned.kind == step.kind && aligned.place == step.place;
}

// Adds steps [begin, end) of one warp. Each joins the next entry that matches it, or makes a new
// one.
void merge_steps(Alignment& entries, const sim::Trace& trace, const std::vector<TracedStep>& steps,
                 uint32_t warp, uint32_t begin, uint32_t end) {
  std::map<uint32_t, uint32_t> last_visit;
  for (uint32_t i = begin; i < end; ++i) last_visit[steps[i].place] = i;

  auto cursor = entries.begin();
  for (uint32_t i = begin; i < end; ++i) {
    const TracedStep& step = steps[i];
    const TracedStep* previous = i > begin ? &steps[i - 1] : nullptr;
    // While the warp is in a loop, the search stops at the next round, so that rounds do not mix.
    const bool loops = previous != nullptr && last_visit[previous->place] >= i;
    auto entry = std::find_if(cursor, entries.end(), [&](const AlignedSteps& aligned) {
      return matches(aligned, step) || (loops && matches(aligned, *previous));
    });
    if (entry == entries.end() || !matches(*entry, step)) {
      // The two sides of a branch go in the order of the source.
      const auto comes_between = [&](const AlignedSteps& aligned) {
        const SourceLine& place = trace.places[aligned.place];
        return place < trace.places[step.place] &&
               (previous == nullptr || trace.places[previous->place] < place);
      };
      entry = entries.insert(std::find_if_not(cursor, entries.end(), comes_between),
                             {step.kind, step.place});
    }
    entry->members.push_back({warp, i});
    cursor = std::next(entry);
  }
}

// Adds a step that ends a phase. There is one entry for each source line at which lanes wait.
void add_waiting(Alignment& entries, const TracedStep& step, StepOfWarp member) {
  auto entry = std::find_if(entries.begin(), entries.end(),
                            [&](const AlignedSteps& aligned) { return matches(aligned, step); });
  if (entry == entries.end()) entry = entries.insert(entry, {step.kind, step.place});
  entry->members.push_back(member);
}

bool ends_phase(const TracedStep& step) {
  return step.kind == TracedStep::kBlockBarrier || step.kind == TracedStep::kStopped;
}

}  // namespace

std::vector<AlignedSteps> align(const sim::Trace& trace, const sim::TracedBlock& block) {
  std::vector<AlignedSteps> result;
  std::vector<uint32_t> next(block.warps.size());
  for (uint32_t phase = 0;; ++phase) {
    Alignment entries;
    Alignment waiting;
    for (uint32_t warp = 0; warp < block.warps.size(); ++warp) {
      const std::vector<TracedStep>& steps = block.warps[warp].steps;
      uint32_t end = next[warp];
      while (end < steps.size() && steps[end].phase == phase && !ends_phase(steps[end])) ++end;
      merge_steps(entries, trace, steps, warp, next[warp], end);
      for (; end < steps.size() && steps[end].phase == phase; ++end)
        add_waiting(waiting, steps[end], {warp, end});
      next[warp] = end;
    }
    entries.splice(entries.end(), waiting);
    if (entries.empty()) return result;

    const auto ends_record = [&](StepOfWarp member) {
      const sim::TracedWarp& warp = block.warps[member.warp];
      return warp.cut_short && member.step + 1 == warp.steps.size();
    };
    for (AlignedSteps& entry : entries) {
      const std::vector<StepOfWarp>& members = result.emplace_back(std::move(entry)).members;
      if (std::any_of(members.begin(), members.end(), ends_record)) return result;
    }
  }
}

}  // namespace warplab::explain
