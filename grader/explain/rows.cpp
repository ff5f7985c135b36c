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

struct Draft {
  AlignedSteps steps;
  Row row;

  bool only_computes() const {
    return row.kind == TracedStep::kWork && row.operations.empty() && row.marks.empty();
  }
};

Draft draft_of(AlignedSteps steps, const sim::TracedBlock& block, int warp_size) {
  Row row{steps.kind, steps.place};
  Threads present;
  for (const StepOfWarp member : steps.members) {
    const TracedStep& step = block.warps[member.warp].steps[member.step];
    present |= Threads(step.lanes) << member.warp * warp_size;
    row.absent |= Threads(step.absent) << member.warp * warp_size;
    std::ranges::copy_if(block.marks, std::back_inserter(row.marks), [&](const sim::Mark& mark) {
      return mark.thread / warp_size == member.warp && mark.step == member.step;
    });
    for (const TracedOperation& operation : step.operations) {
      row.operations.push_back(&operation);
      for (const sim::Touch& touch : operation.touches) row.threads.set(touch.thread);
    }
  }
  if (row.operations.empty()) row.threads = present;
  if (row.kind == TracedStep::kBlockBarrier) row.absent = ~present;
  for (const sim::Mark& mark : row.marks) row.threads.set(mark.thread);
  return {std::move(steps), std::move(row)};
}

// A line that only computes earns a row where it shows threads going their own way.
std::vector<Draft> without_routine_work(std::vector<Draft> drafts) {
  std::vector<Draft> kept;
  for (size_t i = 0; i < drafts.size(); ++i) {
    const Threads& threads = drafts[i].row.threads;
    const Draft* next = i + 1 < drafts.size() ? &drafts[i + 1] : nullptr;
    // A shuffle's values need a row to come from.
    const bool starts_shuffle =
        next != nullptr && kept.empty() && next->row.kind == TracedStep::kExchange;
    const bool like_next = next != nullptr && !starts_shuffle && next->row.threads == threads;
    const bool picks_next = next != nullptr && !kept.empty() && !next->only_computes() &&
                            (next->row.threads & ~threads).none();
    const bool covers_last = !kept.empty() && (kept.back().row.threads & ~threads).none();
    if (!drafts[i].only_computes() || !(like_next || picks_next || covers_last))
      kept.push_back(std::move(drafts[i]));
  }
  return kept;
}

template <typename T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// A long loop in which the same threads work, and never meet, becomes one row for each line.
std::vector<Draft> with_loops_folded(std::vector<Draft> drafts) {
  std::vector<Draft> kept;
  for (size_t begin = 0, end = 0; begin < drafts.size(); begin = end) {
    const Threads threads = drafts[begin].row.threads;
    std::map<uint32_t, uint32_t> rounds;
    for (; end < drafts.size() && drafts[end].row.kind == TracedStep::kWork &&
           drafts[end].row.threads == threads;
         ++end) {
      ++rounds[drafts[end].row.place];
    }
    end = std::max(end, begin + 1);
    std::map<uint32_t, size_t> folded;
    for (size_t i = begin; i < end; ++i) {
      Draft& draft = drafts[i];
      const auto [first, is_first] = folded.try_emplace(draft.row.place, kept.size());
      if (is_first || rounds[draft.row.place] < kFewestRoundsToFold) {
        kept.push_back(std::move(draft));
        continue;
      }
      Draft& into = kept[first->second];
      append(into.steps.members, draft.steps.members);
      append(into.row.operations, draft.row.operations);
      append(into.row.marks, draft.row.marks);
      ++into.row.rounds;
    }
  }
  return kept;
}

// Past the limit, only the rows that a finding speaks of are kept.
void take_rows(Rows& rows, std::vector<Draft> drafts) {
  bool gap = false;
  for (Draft& draft : drafts) {
    if (rows.list.size() >= kMostRows && draft.row.marks.empty() &&
        draft.row.kind != TracedStep::kStopped) {
      gap = rows.cut_short = true;
      continue;
    }
    for (const StepOfWarp member : draft.steps.members)
      rows.row_of_step[member.warp][member.step] = static_cast<uint32_t>(rows.list.size());
    draft.row.follows_gap = std::exchange(gap, false);
    rows.list.push_back(std::move(draft.row));
  }
}

void add_unrecorded_faults(Rows& rows, const sim::TracedBlock& block) {
  for (const sim::Mark& mark : block.marks) {
    if (mark.step != sim::kNoStep &&
        rows.row_of_step[mark.thread / rows.warp_size][mark.step] != kNoRow)
      continue;
    rows.list.push_back({.kind = TracedStep::kUnrecorded,
                         .place = mark.place,
                         .threads = Threads().set(mark.thread),
                         .marks = {mark},
                         .follows_gap = rows.cut_short});
  }
}

// A finding marks only the first round of a loop, though later rounds may lack threads too.
void mark_broken_waits(Rows& rows) {
  std::set<uint32_t> places;
  for (Row& row : rows.list) {
    if (row.kind == TracedStep::kWork) continue;
    if (!row.marks.empty()) places.insert(row.place);
    row.is_broken = row.absent.any() && places.contains(row.place);
  }
}

void add_flows(Rows& rows, uint32_t index) {
  Row& row = rows.list[index];
  std::set<std::array<uint32_t, 3>> seen;
  for (const TracedOperation* operation : row.operations) {
    const bool shuffles = operation->action == TracedOperation::kShuffle;
    for (const sim::Touch& touch : operation->touches) {
      // What a shuffle sends is in a register, so it comes from just before.
      const uint32_t from = !shuffles ? rows.origin_of(touch) : index == 0 ? kNoRow : index - 1;
      const bool stays = touch.from_thread == touch.thread && (shuffles || from == index);
      if (from != kNoRow && !stays && seen.insert({from, touch.from_thread, touch.thread}).second)
        row.flows.push_back({from, touch.from_thread, touch.thread});
    }
  }
}

// Every lane takes part in every shuffle of a warp sum. This finds the tree among them.
void mark_wasted_shuffles(Rows& rows) {
  Threads matter;
  for (auto row = rows.list.rbegin(); row != rows.list.rend(); ++row) {
    const Threads later = matter;
    for (const TracedOperation* operation : row->operations) {
      if (operation->action == TracedOperation::kRead) continue;
      for (const sim::Touch& touch : operation->touches) {
        if (operation->action != TracedOperation::kShuffle)
          matter.set(touch.thread);
        else if (later[touch.thread])
          matter.set(touch.from_thread);
      }
    }
    if (row->kind != TracedStep::kExchange) continue;
    for (Flow& flow : row->flows) flow.is_wasted = !later[flow.to_thread];
  }
}

}  // namespace

Rows arrange(const sim::Trace& trace, const sim::TracedBlock& block) {
  Rows rows{.warp_size = trace.warp_size};
  for (const sim::TracedWarp& warp : block.warps) {
    rows.row_of_step.emplace_back(warp.steps.size(), kNoRow);
    rows.cut_short |= warp.cut_short;
  }
  std::vector<Draft> drafts;
  for (AlignedSteps& steps : align(trace, block))
    drafts.push_back(draft_of(std::move(steps), block, trace.warp_size));
  take_rows(rows, with_loops_folded(without_routine_work(std::move(drafts))));
  add_unrecorded_faults(rows, block);
  mark_broken_waits(rows);
  for (uint32_t index = 0; index < rows.list.size(); ++index) add_flows(rows, index);
  if (!rows.cut_short) mark_wasted_shuffles(rows);
  return rows;
}

}  // namespace warplab::explain
