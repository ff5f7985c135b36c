#include "explain/rows.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "explain/alignment.hpp"

namespace warplab::explain {
namespace {

using sim::TracedOperation;
using sim::TracedStep;

constexpr size_t kMostRows = 160;
constexpr uint32_t kFewestRoundsToFold = 7;  // a tree over 64 lanes has six

// A row that may yet be dropped or folded into another, with the steps that it is made of.
struct CandidateRow {
  AlignedSteps steps;
  Row row;

  bool only_computes() const {
    return row.kind == TracedStep::kWork && row.operations.empty() && row.highlights.empty();
  }
};

CandidateRow candidate_of(AlignedSteps steps, const sim::TracedBlock& block, int warp_size) {
  Row row{steps.kind, steps.place};
  Threads present;
  for (const StepOfWarp member : steps.members) {
    const TracedStep& step = block.warps[member.warp].steps[member.step];
    present |= Threads(step.lanes) << member.warp * warp_size;
    row.absent |= Threads(step.absent) << member.warp * warp_size;
    std::ranges::copy_if(
        block.highlights, std::back_inserter(row.highlights), [&](const sim::Highlight& highlight) {
          return highlight.thread / warp_size == member.warp && highlight.step == member.step;
        });
    for (const TracedOperation& operation : step.operations) {
      row.operations.push_back(&operation);
      for (const sim::ThreadEffect& effect : operation.effects) row.threads.set(effect.thread);
    }
  }
  if (row.operations.empty()) row.threads = present;
  if (row.kind == TracedStep::kBlockBarrier) row.absent = ~present;
  for (const sim::Highlight& highlight : row.highlights) row.threads.set(highlight.thread);
  return {std::move(steps), std::move(row)};
}

// A line that only computes keeps its row only if it shows a divergence that its neighbours do not.
std::vector<CandidateRow> without_uniform_work(std::vector<CandidateRow> candidates) {
  std::vector<CandidateRow> kept;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Threads& threads = candidates[i].row.threads;
    const CandidateRow* next = i + 1 < candidates.size() ? &candidates[i + 1] : nullptr;
    // A shuffle's values need a row to come from.
    const bool starts_shuffle =
        next != nullptr && kept.empty() && next->row.kind == TracedStep::kCollective;
    const bool like_next = next != nullptr && !starts_shuffle && next->row.threads == threads;
    const bool picks_next = next != nullptr && !kept.empty() && !next->only_computes() &&
                            (next->row.threads & ~threads).none();
    const bool covers_last = !kept.empty() && (kept.back().row.threads & ~threads).none();
    if (!candidates[i].only_computes() || !(like_next || picks_next || covers_last))
      kept.push_back(std::move(candidates[i]));
  }
  return kept;
}

template <typename T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// Folds a long loop into one row for each line, if the same threads run it without synchronising.
std::vector<CandidateRow> with_loops_folded(std::vector<CandidateRow> candidates) {
  std::vector<CandidateRow> kept;
  for (size_t begin = 0, end = 0; begin < candidates.size(); begin = end) {
    const Threads threads = candidates[begin].row.threads;
    std::map<uint32_t, uint32_t> rounds;
    for (; end < candidates.size() && candidates[end].row.kind == TracedStep::kWork &&
           candidates[end].row.threads == threads;
         ++end) {
      ++rounds[candidates[end].row.place];
    }
    end = std::max(end, begin + 1);
    std::map<uint32_t, size_t> folded;
    for (size_t i = begin; i < end; ++i) {
      CandidateRow& candidate = candidates[i];
      const auto [first, is_first] = folded.try_emplace(candidate.row.place, kept.size());
      if (is_first || rounds[candidate.row.place] < kFewestRoundsToFold) {
        kept.push_back(std::move(candidate));
        continue;
      }
      CandidateRow& into = kept[first->second];
      append(into.steps.members, candidate.steps.members);
      append(into.row.operations, candidate.row.operations);
      append(into.row.highlights, candidate.row.highlights);
      ++into.row.rounds;
    }
  }
  return kept;
}

// A loop that was folded where the record ends went on for longer. Its accesses were still counted.
void count_later_rounds(std::vector<CandidateRow>& candidates, const sim::TracedBlock& block) {
  for (auto last = candidates.rbegin(); last != candidates.rend() && last->row.rounds > 1; ++last) {
    if (last->row.operations.empty()) {
      last->row.rounds = 1;
      continue;
    }
    const uint32_t site = last->row.operations.front()->site;
    std::set<uint32_t> counted;
    for (const StepOfWarp member : last->steps.members) {
      if (!counted.insert(member.warp).second) continue;
      const sim::TracedWarp& warp = block.warps[member.warp];
      uint64_t rounds = warp.later_accesses.contains(site) ? warp.later_accesses.at(site) : 0;
      for (const TracedStep& step : std::span(warp.steps).subspan(member.step))
        rounds += std::ranges::count(step.operations, site, &TracedOperation::site);
      last->row.rounds = std::max(last->row.rounds, rounds);
    }
  }
}

// Beyond kMostRows, only the rows that a finding is about are kept.
void take_rows(Rows& rows, std::vector<CandidateRow> candidates) {
  bool gap = false;
  for (CandidateRow& candidate : candidates) {
    if (rows.list.size() >= kMostRows && candidate.row.highlights.empty() &&
        candidate.row.kind != TracedStep::kStopped) {
      gap = rows.cut_short = true;
      continue;
    }
    for (const StepOfWarp member : candidate.steps.members)
      rows.row_of_step[member.warp][member.step] = static_cast<uint32_t>(rows.list.size());
    candidate.row.follows_gap = std::exchange(gap, false);
    rows.list.push_back(std::move(candidate.row));
  }
}

void add_unrecorded_faults(Rows& rows, const sim::TracedBlock& block) {
  for (const sim::Highlight& highlight : block.highlights) {
    if (highlight.step != sim::kNoStep &&
        rows.row_of_step[highlight.thread / rows.warp_size][highlight.step] != kNoRow)
      continue;
    rows.list.push_back({.kind = TracedStep::kUnrecorded,
                         .place = highlight.place,
                         .threads = Threads().set(highlight.thread),
                         .highlights = {highlight},
                         .follows_gap = rows.cut_short});
  }
}

// A finding marks only the first round of a loop, though later rounds may lack threads too.
void mark_broken_waits(Rows& rows) {
  std::set<uint32_t> places;
  for (Row& row : rows.list) {
    if (row.kind == TracedStep::kWork) continue;
    if (!row.highlights.empty()) places.insert(row.place);
    row.is_broken = row.absent.any() && places.contains(row.place);
  }
}

void add_flows(Rows& rows, uint32_t index) {
  Row& row = rows.list[index];
  std::set<std::array<uint32_t, 3>> seen;
  for (const TracedOperation* operation : row.operations) {
    const bool shuffles = operation->action == TracedOperation::kShuffle;
    for (const sim::ThreadEffect& effect : operation->effects) {
      // A shuffle sends a register, so its value is drawn as coming from the previous row.
      const uint32_t from = !shuffles ? rows.origin_of(effect) : index == 0 ? kNoRow : index - 1;
      const bool stays = effect.from_thread == effect.thread && (shuffles || from == index);
      if (from != kNoRow && !stays && seen.insert({from, effect.from_thread, effect.thread}).second)
        row.flows.push_back({from, effect.from_thread, effect.thread});
    }
  }
}

// Every lane takes part in every shuffle of a warp sum, but only a tree of those values reaches the
// result. A backward liveness analysis finds that tree, and marks the other flows as wasted.
void mark_wasted_shuffles(Rows& rows) {
  Threads live;
  for (auto row = rows.list.rbegin(); row != rows.list.rend(); ++row) {
    const Threads live_after = live;
    for (const TracedOperation* operation : row->operations) {
      if (operation->action == TracedOperation::kRead) continue;
      for (const sim::ThreadEffect& effect : operation->effects) {
        if (operation->action != TracedOperation::kShuffle)
          live.set(effect.thread);
        else if (live_after[effect.thread])
          live.set(effect.from_thread);
      }
    }
    if (row->kind != TracedStep::kCollective) continue;
    for (Flow& flow : row->flows) flow.is_wasted = !live_after[flow.to_thread];
  }
}

}  // namespace

Rows arrange_rows(const sim::Trace& trace, const sim::TracedBlock& block) {
  Rows rows{.warp_size = trace.warp_size};
  for (const sim::TracedWarp& warp : block.warps) {
    rows.row_of_step.emplace_back(warp.steps.size(), kNoRow);
    rows.cut_short |= warp.cut_short;
  }
  std::vector<CandidateRow> candidates;
  for (AlignedSteps& steps : align(trace, block))
    candidates.push_back(candidate_of(std::move(steps), block, trace.warp_size));
  candidates = with_loops_folded(without_uniform_work(std::move(candidates)));
  if (rows.cut_short) count_later_rounds(candidates, block);
  take_rows(rows, std::move(candidates));
  add_unrecorded_faults(rows, block);
  mark_broken_waits(rows);
  for (uint32_t index = 0; index < rows.list.size(); ++index) add_flows(rows, index);
  if (!rows.cut_short) mark_wasted_shuffles(rows);
  return rows;
}

}  // namespace warplab::explain
