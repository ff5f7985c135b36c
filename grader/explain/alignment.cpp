#include "explain/alignment.hpp"

#include <algorithm>
#include <list>

namespace warplab::explain {
namespace {

using sim::TracedStep;
using Lines = std::list<AlignedSteps>;

bool matches(const AlignedSteps& aligned, const TracedStep& step) {
  return aligned.kind == step.kind && aligned.place == step.place;
}

// Adds steps [begin, end) of one warp, each to the next line that matches it, or as a new line.
void weave(Lines& lines, const sim::Trace& trace, const std::vector<TracedStep>& steps,
           uint32_t warp, uint32_t begin, uint32_t end) {
  std::map<uint32_t, uint32_t> last_visit;
  for (uint32_t i = begin; i < end; ++i) last_visit[steps[i].place] = i;

  auto cursor = lines.begin();
  for (uint32_t i = begin; i < end; ++i) {
    const TracedStep& step = steps[i];
    const TracedStep* previous = i > begin ? &steps[i - 1] : nullptr;
    // While the warp is in a loop, a match in a later round is no match.
    const bool loops = previous != nullptr && last_visit[previous->place] >= i;
    auto line = std::find_if(cursor, lines.end(), [&](const AlignedSteps& aligned) {
      return matches(aligned, step) || (loops && matches(aligned, *previous));
    });
    if (line == lines.end() || !matches(*line, step)) {
      // The two sides of a branch go in the order of the source.
      const auto comes_between = [&](const AlignedSteps& aligned) {
        const SourceLine& place = trace.places[aligned.place];
        return place < trace.places[step.place] &&
               (previous == nullptr || trace.places[previous->place] < place);
      };
      line = lines.insert(std::find_if_not(cursor, lines.end(), comes_between),
                          {step.kind, step.place});
    }
    line->members.push_back({warp, i});
    cursor = std::next(line);
  }
}

// Lanes that wait at the end of a phase: one line for each place where any do.
void add_waiting(Lines& lines, const TracedStep& step, StepOfWarp member) {
  auto line = std::find_if(lines.begin(), lines.end(),
                           [&](const AlignedSteps& aligned) { return matches(aligned, step); });
  if (line == lines.end()) line = lines.insert(line, {step.kind, step.place});
  line->members.push_back(member);
}

bool ends_phase(const TracedStep& step) {
  return step.kind == TracedStep::kBlockBarrier || step.kind == TracedStep::kStopped;
}

}  // namespace

std::vector<AlignedSteps> align(const sim::Trace& trace, const sim::TracedBlock& block) {
  std::vector<AlignedSteps> result;
  std::vector<uint32_t> next(block.warps.size());
  for (uint32_t phase = 0;; ++phase) {
    Lines lines;
    Lines waiting;
    for (uint32_t warp = 0; warp < block.warps.size(); ++warp) {
      const std::vector<TracedStep>& steps = block.warps[warp].steps;
      uint32_t end = next[warp];
      while (end < steps.size() && steps[end].phase == phase && !ends_phase(steps[end])) ++end;
      weave(lines, trace, steps, warp, next[warp], end);
      for (; end < steps.size() && steps[end].phase == phase; ++end)
        add_waiting(waiting, steps[end], {warp, end});
      next[warp] = end;
    }
    lines.splice(lines.end(), waiting);
    if (lines.empty()) return result;

    const auto ends_record = [&](StepOfWarp member) {
      const sim::TracedWarp& warp = block.warps[member.warp];
      return warp.cut_short && member.step + 1 == warp.steps.size();
    };
    for (AlignedSteps& line : lines) {
      const std::vector<StepOfWarp>& members = result.emplace_back(std::move(line)).members;
      if (std::any_of(members.begin(), members.end(), ends_record)) return result;
    }
  }
}

}  // namespace warplab::explain
