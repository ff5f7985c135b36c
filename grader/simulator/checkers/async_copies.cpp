#include "simulator/checkers/async_copies.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kEntryBytes = 256;  // roughly, with its part of the shadow memory

}  // namespace

void AsyncCopies::add(uint32_t thread, const Entry& entry) {
  charge_.add(kEntryBytes);
  by_thread_[thread].push_back(entry);
}

void AsyncCopies::start(const Access& access) {
  for (const int lane : LanesOf(access.mask)) {
    const uint32_t thread = access.step.warp.thread_of(lane);
    const InFlight copy{
        {happens_before_.current_epoch(block_), access.site(), static_cast<uint16_t>(thread)},
        access.offset(lane),
        access.instruction.access_bytes(),
        access.instruction.op == Op::kStore};
    shadow_of_(access.region).in_flight().add(copy);
    add(thread, {Entry::kAccess, &access.region, copy});
  }
}

void AsyncCopies::signal(const Step& step, const Instruction& effect) {
  const auto mbarrier_of = [&](int lane) {
    return static_cast<uint32_t>(step.in(effect.in[0]).low(lane) + effect.offset);
  };
  const auto phase_of = [&](int lane) { return step.in(effect.in[1]).low(lane); };
  for (Mask rest = step.mask; rest != 0;) {
    const int lane = first_lane(rest);
    const uint32_t thread = step.warp.thread_of(lane);
    Mask done = lane_bit(lane);
    switch (effect.opcode) {
      case Opcode::kCommitCopies:
        add(thread, {Entry::kEndOfGroup});
        break;
      case Opcode::kWaitForCopies:
        wait_for_groups(thread, effect.offset);
        happens_before_.await_copies(step.warp, lane);
        break;
      case Opcode::kSignalPhaseByCopies:
        add(thread,
            {.role = Entry::kArrival, .mbarrier = mbarrier_of(lane), .phase = phase_of(lane)});
        arrivers_[{mbarrier_of(lane), phase_of(lane)}].push_back(thread);
        [[fallthrough]];
      case Opcode::kSignalPhase:
        happens_before_.signal_phase(step.warp, lane, mbarrier_of(lane), phase_of(lane));
        break;
      default: {  // a test of whether a phase has ended
        const auto has_succeeded = [&](int any) {
          return (step.in(effect.in[2]).low(any) & 1) != 0;
        };
        if (!has_succeeded(lane)) break;
        for (const int other : LanesOf(rest)) {
          if (has_succeeded(other) && mbarrier_of(other) == mbarrier_of(lane))
            done |= lane_bit(other);
        }
        finish_phases_before(mbarrier_of(lane), phase_of(lane));
        happens_before_.observe_phase(step.warp, done, mbarrier_of(lane), phase_of(lane));
      }
    }
    rest &= ~done;
  }
}

// Completes all but the newest `left_pending` groups. If that is kNowhere it completes every copy,
// even those that have not been committed to a group.
void AsyncCopies::wait_for_groups(uint32_t thread, uint64_t left_pending) {
  const std::deque<Entry>& entries = by_thread_[thread];
  size_t count = entries.size();
  for (; left_pending != kNowhere && count != 0; --count) {
    if (entries[count - 1].role == Entry::kEndOfGroup && left_pending-- == 0) break;
  }
  finish(thread, count);
}

void AsyncCopies::finish_phases_before(uint32_t mbarrier, uint32_t phase) {
  const auto first = arrivers_.lower_bound({mbarrier, 0});
  const auto end = arrivers_.lower_bound({mbarrier, phase});
  for (auto ended = first; ended != end; ++ended) {
    for (const uint32_t thread : ended->second) {
      const std::deque<Entry>& entries = by_thread_[thread];
      const auto last = std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& entry) {
        return entry.role == Entry::kArrival && entry.mbarrier == mbarrier && entry.phase < phase;
      });
      finish(thread, entries.rend() - last);
    }
  }
  arrivers_.erase(first, end);
}

void AsyncCopies::finish(uint32_t thread, size_t entries) {
  std::deque<Entry>& queue = by_thread_[thread];
  charge_.remove(entries * kEntryBytes);
  for (; entries != 0; --entries, queue.pop_front()) {
    const Entry& entry = queue.front();
    if (entry.role == Entry::kAccess) finish_access(thread, entry);
    if (entry.role == Entry::kArrival)
      happens_before_.signal_phase_by_copies(block_, thread, entry.mbarrier, entry.phase);
  }
}

// Races during the copy have already been reported, so this only records it for later accesses.
void AsyncCopies::finish_access(uint32_t thread, const Entry& entry) {
  const InFlight& copy = entry.access;
  ShadowMemory& shadow = shadow_of_(*entry.region);
  shadow.in_flight().remove(copy);
  Accessor copier = happens_before_.copy_accessor_of(block_, thread, entry.region->space);
  copier.record.site = copy.record.site;
  shadow.materialise(*entry.region, copier.ordered_below);
  shadow.note_epoch(copier.record.epoch);
  AccessSet& set = shadow.set_of(copy.writes ? kWrite : kRead, *entry.region);
  set.note_epoch(copier.record.epoch);
  const uint32_t shift = shadow.cell_shift();
  for (size_t cell = copy.offset >> shift; cell < (copy.offset + copy.bytes) >> shift; ++cell)
    set.add(cell, copier);
}

void AsyncCopies::finish_all() {
  for (const auto& [thread, entries] : by_thread_) finish(thread, entries.size());
}

}  // namespace warplab::sim
