#include "simulator/exec/rendezvous.hpp"

#include "simulator/exec/paths.hpp"
#include "simulator/exec/spinning.hpp"

namespace warplab::sim {
namespace {

// The lanes of a warp that wait at warp operations. They match by mask, wherever they called.
class Gathering {
 public:
  Gathering(Machine& machine, Warp& warp) : machine_(machine), warp_(warp) {
    collective_.width = warp.width;
    collective_.absent_lane_value = machine.absent_lane_value;
    for (const Path& path : warp.paths) {
      if (path.state != Path::kAtWarpOperation) continue;
      waiting_ |= path.mask;
      const Instruction& instruction = path.instruction();
      const uint64_t* masks = warp.row(*path.frame, instruction.in[0]);
      const Mask bits = low_bits(instruction.narrow_first ? 32 : warp.width);
      for_each_lane(path.mask, warp.width, [&](int lane) {
        collective_.paths[lane] = &path;
        named_[lane] = masks[lane] & bits;
      });
    }
  }

  bool complete(bool force) {
    Mask done = 0;
    for (Mask rest = waiting_; rest != 0 && (!force || done == 0);) {
      const int first = first_lane(rest);
      const Mask group = group_of(first, rest);
      rest &= ~group;
      if (!force && (named_[first] & warp_.live & ~group) != 0) continue;
      carry_out(named_[first], group);
      done |= group;
    }
    if (done != 0) resume(done);
    return done != 0;
  }

 private:
  Mask group_of(int first, Mask candidates) const {
    const CollectiveHandler operation = collective_.paths[first]->instruction().collective;
    Mask group = 0;
    for (const Path& path : warp_.paths) {
      if (path.state == Path::kAtWarpOperation && path.instruction().collective == operation) {
        group |= path.mask & candidates;
      }
    }
    Mask differences = 0;
    for_each_lane(group, warp_.width,
                  [&](int lane) { differences |= named_[lane] ^ named_[first]; });
    if (differences == 0) return group;
    for (const int lane : LanesOf(group)) {
      if (named_[lane] != named_[first]) group &= ~lane_bit(lane);
    }
    return group;
  }

  void carry_out(Mask named, Mask group) {
    collective_.named = named;
    collective_.present = group;
    collective_.instruction = &collective_.paths[first_lane(group)]->instruction();
    for (const Path& path : warp_.paths) {
      if ((path.mask & group) == 0) continue;
      const std::vector<Operand>& in = path.instruction().in;
      for (size_t i = 1; i < in.size(); ++i) {
        copy_lanes(warp_.row(*path.frame, in[i]), collective_.inputs[i - 1].data(),
                   path.mask & group);
      }
    }
    collective_.instruction->collective(collective_);
    machine_.notify(&Observer::on_collective, warp_, collective_);
    for (const Path& path : warp_.paths) {
      if ((path.mask & group) == 0) continue;
      const std::vector<Operand>& out = path.instruction().out;
      for (size_t i = 0; i < out.size(); ++i) {
        uint64_t* row = warp_.frame_of(*path.frame) + static_cast<size_t>(out[i]) * warp_.width;
        copy_lanes(collective_.outputs[i].data(), row, path.mask & group);
      }
    }
    // News from a lane that still works may end the others' spinning.
    if ((group & ~spinning_lanes(machine_, warp_)) != 0 && !collective_.instruction->out.empty()) {
      warp_.spinning &= ~group;
    }
  }

  void copy_lanes(const uint64_t* from, uint64_t* to, Mask lanes) const {
    for_each_lane(lanes, warp_.width, [&](int lane) { to[lane] = from[lane]; });
  }

  void resume(Mask done) {
    for (size_t i = 0, count = warp_.paths.size(); i < count; ++i) {
      Path& path = warp_.paths[i];
      if ((path.mask & done) == 0) continue;
      Path still_waiting = path;
      still_waiting.mask &= ~done;
      path = {path.frame, path.pc + 1, path.reconvergence, path.mask & done};
      if (still_waiting.mask != 0) warp_.paths.push_back(still_waiting);
    }
    regroup(machine_, warp_);
  }

  Machine& machine_;
  Warp& warp_;
  Mask waiting_ = 0;
  std::array<Mask, kMaxLanes> named_;
  WarpCollective collective_;
};

bool all_at_barrier(const Warp& warp) {
  Mask arrived = 0;
  for (const Path& path : warp.paths) {
    if (path.state == Path::kAtBarrier) arrived |= path.mask;
  }
  return arrived == warp.live;
}

// For __syncthreads_count and its kin: their handler turns the tally into each thread's result.
void tally_votes(Machine& machine, Block& block) {
  uint64_t votes = 0;
  uint64_t voters = 0;
  bool any_working = false;
  for (const Warp& warp : block.warps) {
    any_working |= (warp.live & ~spinning_lanes(machine, warp)) != 0;
    for (const Path& path : warp.paths) {
      if (path.instruction().in.empty()) continue;
      const uint64_t* row = warp.row(*path.frame, path.instruction().in[0]);
      for (const int lane : LanesOf(path.mask)) votes += row[lane] & 1;
      voters += std::popcount(path.mask);
    }
  }
  for (Warp& warp : block.warps) {
    if (any_working) warp.spinning = 0;
    for (const Path& path : warp.paths) {
      const Instruction& barrier = path.instruction();
      if (barrier.out.empty()) continue;
      uint64_t* row = warp.frame_of(*path.frame) + static_cast<size_t>(barrier.out[0]) * warp.width;
      for (const int lane : LanesOf(path.mask)) row[lane] = barrier.tally(votes, voters);
    }
  }
}

}  // namespace

bool complete_warp_operations(Machine& machine, Warp& warp) {
  return Gathering(machine, warp).complete(false);
}

bool force_a_warp_operation(Machine& machine, Warp& warp) {
  return Gathering(machine, warp).complete(true);
}

void release_barrier(Machine& machine, Block& block) {
  bool any_waiting = false;
  bool any_votes = false;
  for (const Warp& warp : block.warps) {
    if (!all_at_barrier(warp)) return;
    any_waiting |= !warp.paths.empty();
    for (const Path& path : warp.paths) any_votes |= !path.instruction().in.empty();
  }
  if (!any_waiting) return;

  machine.notify(&Observer::on_barrier, block);
  if (any_votes) tally_votes(machine, block);
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) {
      path.state = Path::kReady;
      ++path.pc;
    }
    regroup(machine, warp);
  }
}

}  // namespace warplab::sim
