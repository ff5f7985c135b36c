#include "simulator/exec/gang_runner.hpp"

#include "simulator/exec/barriers.hpp"
#include "simulator/exec/calls.hpp"
#include "simulator/exec/gang.hpp"
#include "simulator/exec/paths.hpp"
#include "simulator/exec/warp_operations.hpp"

namespace warplab::sim {
namespace {

bool can_join(const Warp& warp) {
  return warp.paths.size() == 1 && warp.paths[0].mask == low_bits(warp.width) &&
         warp.paths[0].state == Path::kReady && warp.paths[0].reconvergence == kNowhere &&
         !warp.is_observed() && warp.spinning == 0 && warp.loop_visits.empty();
}

uint32_t size_of_gang(const Warp& first) {
  const size_t most = std::min<size_t>(kMaxGangWarps, first.block->warps.size() - first.index);
  uint32_t count = 0;
  for (const Warp* warp = &first; count < most && can_join(*warp); ++warp, ++count) {
    if (warp->paths[0].pc != first.paths[0].pc || warp->paths[0].frame != first.paths[0].frame)
      break;
  }
  return count;
}

// Executes a control-flow instruction for one warp of a gang. Returns false, having changed
// nothing, if it must be left to the warp runner.
bool run_control_flow(const Step& step, const Instruction& instruction) {
  Warp& warp = step.warp;
  Path& path = warp.paths[0];
  switch (instruction.op) {
    case Op::kBranch: {
      const Mask taken = lanes_taking(step, instruction);
      if (taken != 0 && taken != path.mask) return false;
      warp.block->count_edges(instruction, path.mask, taken);
      if (instruction.skipped_waits != kNowhere)
        step.observers().on_branch(step, instruction, taken);
      path.pc = taken != 0 ? instruction.target : instruction.otherwise;
      return true;
    }
    case Op::kWarpOperation:
      return complete_warp_operation_alone(step.machine, warp, path);
    case Op::kBarrier:
      path.state = Path::kAtBarrier;
      return true;
    case Op::kExit:
      exit_lanes(warp, path.mask);
      warp.paths.clear();
      return true;
    default:
      return false;
  }
}

// Runs one gang, through calls, divergence and barriers, until its warps have to go on alone.
class GangRunner {
 public:
  GangRunner(Machine& machine, Warp& first, uint32_t warps)
      : machine_(machine),
        block_(*first.block),
        paths_(machine.gang_paths),
        gang_(machine, first, warps) {
    gang_.frame = first.paths[0].frame;
    gang_.mask = first.paths[0].mask;
  }

  // Returns whether the first warp may go on in another gang.
  bool run() {
    const uint64_t start = machine_.instructions;
    const std::optional<uint32_t> pc = run_together();
    const uint64_t each = (machine_.instructions - start) / gang_.count + 1;
    for (Warp& member : gang_.warps()) member.instructions += each;
    if (pc) return disband(*pc);
    paths_.hand_over(gang_.warps());
    gang_.forms().forget_all();
    return true;
  }

 private:
  // Returns the pc at which the whole gang stops, or nothing if it stops while it is divergent.
  std::optional<uint32_t> run_together() {
    for (uint32_t pc = gang_.warp.paths[0].pc;;) {
      const uint64_t start = machine_.instructions;
      pc = run_converged(pc);
      count_as_ganged(machine_.instructions - start, (1U << gang_.count) - 1, gang_.count);
      const Instruction& next = *gang_.exited_at;
      if (passes_at_once(next)) {
        pass_barrier(pc++);
        continue;
      }
      if (!can_follow(gang_, next) || block_.is_watched_from_start) return pc;
      if (!run_divergent(next)) return std::nullopt;
      pc = paths_.running().pc;
    }
  }

  static bool can_follow(const Gang& gang, const Instruction& branch) {
    return branch.op == Op::kBranch && branch.reconvergence != kNowhere && !gang.has_new_watcher;
  }

  // Runs a sequence of the gang's call from `pc`, and returns the pc at which it exits.
  uint32_t run_sequence(Gang& gang, OpSequence CompiledFunction::*sequence, uint32_t pc) {
    if (machine_.instructions > machine_.next_limit_check)
      machine_.check_limits(gang.warp, {gang.frame, pc, kNowhere, gang.mask});
    gang.forms().enter(*gang.frame, gang.frame->end_row());
    return gang.run(gang.frame->code->*sequence, pc);
  }

  // Makes the call or the return at which the gang stands. Returns the pc to go on from, if it did.
  static std::optional<uint32_t> change_frame(Gang& gang) {
    const Instruction& next = *gang.exited_at;
    if (next.op == Op::kCall && !gang.has_new_watcher && enter_call(gang, next)) return 0;
    if (next.op != Op::kReturn || gang.has_new_watcher) return std::nullopt;
    const uint32_t call_pc = gang.frame->call_pc;
    return_to_caller(gang, next);
    return call_pc + 1;
  }

  // Returns the pc at which the gang stops, within `gang_.frame`.
  uint32_t run_converged(uint32_t pc) {
    for (;; machine_.instructions += gang_.count) {
      pc = run_sequence(gang_, &CompiledFunction::ganged, pc);
      const std::optional<uint32_t> next = change_frame(gang_);
      if (!next) return pc;
      pc = *next;
    }
  }

  // A gang that is the whole block has nobody to wait for, and keeps its forms.
  bool passes_at_once(const Instruction& barrier) const {
    return barrier.op == Op::kBarrier && gang_.count == block_.warps.size() &&
           barrier.out.empty() && !machine_.launch.kernel->features.numbers_barriers &&
           !gang_.has_new_watcher;
  }

  void pass_barrier(uint32_t pc) {
    machine_.instructions += gang_.count;
    split_warps_ = 0;
    if (block_.observers->on_barrier.empty()) return;
    for (Warp& member : gang_.warps())
      member.paths[0] = {gang_.frame, pc, kNowhere, gang_.mask, Path::kAtBarrier};
    block_.observers->on_barrier(block_);
  }

  // Runs from the branch at which the whole gang stands. Returns whether all its lanes have met
  // again. If not, some path needs the warp runner.
  bool run_divergent(const Instruction& branch) {
    machine_.instructions += gang_.count;
    paths_.start(gang_.warps(), *gang_.frame);
    follow(gang_, branch);
    if (!paths_.is_converged()) gang_.forms().materialise_all(gang_, false);
    while (!paths_.is_converged()) {
      if (paths_.running().pc == paths_.reconvergence_pc())
        machine_.instructions += count_warps(paths_.arrive());  // as the warp runner counts a wait
      else if (!run_part())
        return false;
    }
    return true;
  }

  // Runs the path to its reconvergence point, or past its next divergent branch, call or return.
  // Returns false if it stops anywhere else.
  bool run_part() {
    GangPath& path = paths_.running();
    const uint32_t warps = path.lanes.warps;
    const uint64_t start = machine_.instructions;
    Gang part(gang_, path);
    part.reconvergence_pc = paths_.reconvergence_pc();
    path.pc = run_sequence(part, &CompiledFunction::divergent, path.pc);
    bool goes_on = path.pc == part.reconvergence_pc && !part.has_new_watcher;
    if (!goes_on && pass_control_flow(part, path)) {
      machine_.instructions += part.members;
      goes_on = true;
    }
    count_as_ganged(machine_.instructions - start, warps, part.members);
    return goes_on;
  }

  bool pass_control_flow(Gang& part, GangPath& path) {
    if (can_follow(part, *part.exited_at)) {
      follow(part, *part.exited_at);
      return true;
    }
    const std::optional<uint32_t> next = change_frame(part);
    path.frame = part.frame;
    path.pc = next.value_or(path.pc);
    return next.has_value();
  }

  void follow(const Gang& gang, const Instruction& branch) {
    const auto& [taken, others] = gang.sides;
    block_.edge_counts[branch.first_edge] += taken.threads;
    block_.edge_counts[branch.first_edge + 1] += others.threads;
    if (branch.skipped_waits != kNowhere && !gang.observers().on_branch.empty()) {
      for (const int i : LanesOf(taken.warps | others.warps))
        gang.observers().on_branch(gang.step_of(gang_.warps()[i]), branch, taken.masks[i]);
    }
    if (taken.warps != 0 && others.warps != 0)
      split_warps_ |= paths_.diverge(branch, gang.sides);
    else
      paths_.running().pc = taken.warps != 0 ? branch.target : branch.otherwise;
  }

  // `warps`, of which there are `members`, have run these instructions between them.
  void count_as_ganged(uint64_t instructions, uint32_t warps, uint32_t members) {
    const uint32_t whole = count_warps(warps & ~split_warps_);
    if (members > 1 && whole != 0)
      machine_.ganged_instructions +=
          whole == members ? instructions : instructions / members * whole;
  }

  // Leaves each warp at `pc`, and takes it past that instruction if it can pass alone. Returns
  // whether the first one did.
  bool disband(uint32_t pc) {
    const Instruction& next = *gang_.exited_at;
    if (next.op != Op::kExit)
      gang_.forms().materialise_all(gang_, gang_.frame->code->needs_temporaries[pc]);
    bool goes_on = false;
    for (Warp& member : gang_.warps()) {
      member.paths[0] = {gang_.frame, pc, kNowhere, gang_.mask};
      const bool handled = !member.is_observed() && run_control_flow(gang_.step_of(member), next);
      machine_.instructions += handled ? 1 : 0;
      if (&member == &gang_.warp) goes_on = handled;
    }
    if (next.op == Op::kBarrier && gang_.count == block_.warps.size())
      release_barriers(machine_, block_);
    return goes_on;
  }

  Machine& machine_;
  Block& block_;
  GangPaths& paths_;
  Gang gang_;
  uint32_t split_warps_ = 0;  // whose own lanes have parted since their last barrier
};

}  // namespace

bool run_in_gangs(Machine& machine, Warp& warp) {
  uint32_t last_count = 0;
  for (bool goes_on = true; goes_on;) {
    const uint32_t count = size_of_gang(warp);
    if (count < 2) break;
    if (std::exchange(last_count, count) != count) machine.forms.forget_all();
    goes_on = GangRunner(machine, warp, count).run();
  }
  return last_count != 0;
}

}  // namespace warplab::sim
