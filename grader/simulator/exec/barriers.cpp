#include "simulator/exec/barriers.hpp"

#include "simulator/exec/collectives.hpp"
#include "simulator/exec/paths.hpp"
#include "simulator/exec/spinning.hpp"

namespace warplab::sim {
namespace {

bool all_at_barrier(const Warp& warp) {
  Mask arrived = 0;
  for (const Path& path : warp.paths) {
    if (path.state == Path::kAtBarrier) arrived |= path.mask;
  }
  return arrived == warp.live;
}

// For __syncthreads_count, _and and _or: gives each thread of `warps` the result of the vote.
void tally_votes(Machine& machine, Block& block, Mask warps) {
  uint64_t votes = 0;
  uint64_t voters = 0;
  bool any_working = false;
  for (const int index : LanesOf(warps)) {
    const Warp& warp = block.warps[index];
    any_working |= (warp.live & ~spinning_lanes(machine, warp)) != 0;
    for (const Path& path : warp.paths) {
      if (path.instruction().out.empty()) continue;
      const Row row = warp.row(*path.frame, path.instruction().in[0]);
      for (const int lane : LanesOf(path.mask)) votes += row[lane] & 1;
      voters += std::popcount(path.mask);
    }
  }
  for (const int index : LanesOf(voters == 0 ? 0 : warps)) {
    Warp& warp = block.warps[index];
    if (any_working) warp.spinning = 0;
    for (const Path& path : warp.paths) {
      const Instruction& barrier = path.instruction();
      if (barrier.out.empty()) continue;
      const WritableRow row = warp.writable_row(*path.frame, barrier.out[0]);
      for (const int lane : LanesOf(path.mask))
        row.set(lane, vote_result(barrier.opcode, votes, voters));
    }
  }
}

void resume_warp(const Machine& machine, Warp& warp) {
  for (Path& path : warp.paths) {
    path.state = Path::kReady;
    ++path.pc;
  }
  regroup(machine, warp);
}

void release_whole_block(Machine& machine, Block& block) {
  bool any_waiting = false;
  bool any_votes = false;
  for (const Warp& warp : block.warps) {
    if (!all_at_barrier(warp)) return;
    any_waiting |= !warp.paths.empty();
    for (const Path& path : warp.paths) any_votes |= !path.instruction().out.empty();
  }
  if (!any_waiting) return;

  block.observers->on_barrier(block);
  if (any_votes) tally_votes(machine, block, low_bits(static_cast<int>(block.warps.size())));
  for (Warp& warp : block.warps) resume_warp(machine, warp);
}

// A barrier with no count waits only for the warps that have not exited.
void release_if_full(Machine& machine, Block& block, uint32_t number, Mask live) {
  const NumberedBarrier barrier = block.barriers[number];
  const bool is_for_all = barrier.expected == 0;
  if (barrier.arrived == 0 ||
      (is_for_all ? (live & ~barrier.arrived) != 0 : barrier.arrivals < barrier.expected))
    return;
  block.barriers[number] = {};
  const Mask whole_block = is_for_all ? live : low_bits(static_cast<int>(block.warps.size()));
  block.observers->on_release(
      Release{block, number, barrier.waiting, barrier.waiting == whole_block});
  if (barrier.waiting == whole_block) block.observers->on_barrier(block);
  tally_votes(machine, block, barrier.waiting);
  for (const int index : LanesOf(barrier.waiting)) resume_warp(machine, block.warps[index]);
}

// Returns the barrier's number.
uint32_t arrive(const Machine& machine, Warp& warp) {
  const Path& first = path_of(warp.paths, first_lane(warp.live));
  const auto [named, expected] = warp.barrier_named(first, first_lane(warp.live));
  const uint32_t number = named % kBarriersPerBlock;
  NumberedBarrier& barrier = warp.block->barriers[number];
  warp.block->observers->on_arrival(Arrival{warp, number, expected, barrier});
  barrier.arrived |= Mask{1} << warp.index;
  barrier.arrivals += warp.width;
  barrier.expected = expected;
  if (first.instruction().opcode == Opcode::kArrive)
    resume_warp(machine, warp);
  else
    barrier.waiting |= Mask{1} << warp.index;
  return number;
}

}  // namespace

void release_barriers(Machine& machine, Block& block) {
  if (!machine.launch.kernel->features.numbers_barriers) return release_whole_block(machine, block);

  Mask live = 0;
  for (const Warp& warp : block.warps) live |= warp.live != 0 ? Mask{1} << warp.index : 0;
  Mask not_waiting = live;
  for (const NumberedBarrier& barrier : block.barriers) not_waiting &= ~barrier.waiting;
  for (const int index : LanesOf(not_waiting)) {
    Warp& warp = block.warps[index];
    if (all_at_barrier(warp)) release_if_full(machine, block, arrive(machine, warp), live);
  }
  for (uint32_t number = 0; number < kBarriersPerBlock; ++number)
    release_if_full(machine, block, number, live);
}

}  // namespace warplab::sim
