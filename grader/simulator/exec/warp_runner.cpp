#include "simulator/exec/warp_runner.hpp"

#include <algorithm>

#include "simulator/exec/calls.hpp"
#include "simulator/exec/gang.hpp"
#include "simulator/exec/paths.hpp"
#include "simulator/exec/spinning.hpp"
#include "simulator/exec/warp_operations.hpp"

namespace warplab::sim {
namespace {

// Runs one path. While it runs, the path is not in Warp::paths.
class PathRunner {
 public:
  PathRunner(Machine& machine, Warp& warp, const Path& path)
      : machine_(machine), warp_(warp), path_(path), gang_(machine, warp, 1) {}

  // Returns false if the schedule interrupted the lanes, and true if they had to stop.
  bool run() {
    for (;;) {
      if (!run_straight()) {
        park(Path::kReady);
        return false;
      }
      const bool reconverges = path_.pc == reconvergence_pc();
      if (!(reconverges ? arrive_at_reconvergence(warp_, path_)
                        : run_control_flow(path_.instruction())))
        return true;
    }
  }

 private:
  uint32_t reconvergence_pc() const {
    if (path_.reconvergence == kNowhere) return kNowhere;
    const ReconvergencePoint& reconvergence = warp_.reconvergences[path_.reconvergence];
    return reconvergence.frame == path_.frame ? reconvergence.pc : kNowhere;
  }

  // Runs up to the reconvergence point, or to a control-flow instruction that the micro-ops leave
  // to this class. Returns false if the schedule interrupted it.
  bool run_straight() {
    gang_.frame = path_.frame;
    gang_.mask = path_.mask;
    gang_.reconvergence_pc = reconvergence_pc();
    const bool may_interrupt =
        machine_.schedule == Schedule::kRandom || warp_.block->pauses_at_next_atomic;
    if (warp_.watchers == 0 && !may_interrupt) {
      const CompiledFunction& compiled = *path_.frame->code;
      const bool converged = path_.mask == warp_.live && gang_.reconvergence_pc == kNowhere;
      gang_.has_new_watcher = false;
      gang_.follows_rows = warp_.followed_rows != 0;
      path_.pc = gang_.run(gang_.follows_rows ? compiled.followed
                           : converged        ? compiled.converged
                                              : compiled.divergent,
                           path_.pc);
    }

    const Instruction* code = path_.frame->function->code.data();
    uint32_t pc = path_.pc;
    bool interrupted = false;
    while (pc != gang_.reconvergence_pc && !interrupted) {
      const Instruction& instruction = code[pc];
      if (warp_.is_observed()) gang_.observers().on_instruction(gang_, instruction);
      if (instruction.is_control_flow()) break;
      const MicroOp* op = path_.frame->code->stepped.at(pc++);
      op->run(op, gang_.rows(), gang_);
      interrupted = may_interrupt && interrupts_after(instruction);
    }
    machine_.instructions += pc - path_.pc + 1;
    path_.pc = pc;
    return !interrupted;
  }

  bool interrupts_after(const Instruction& instruction) {
    // The effect that follows tells the race checker of the arrival or the wait. No other thread
    // may see the mbarrier change before that.
    if (instruction.is_on_mbarrier) return false;
    if (machine_.schedule != Schedule::kRandom)
      return instruction.op == Op::kAtomic &&
             std::exchange(warp_.block->pauses_at_next_atomic, false);
    return (instruction.op == Op::kLoad || instruction.op == Op::kAtomic) &&
           !instruction.in_frame && machine_.random.below(2) == 0 &&
           (path_.mask & spinning_lanes(machine_, warp_)) == 0;
  }

  // Returns whether the path can go on.
  bool run_control_flow(const Instruction& instruction) {
    if (machine_.instructions > machine_.next_limit_check) machine_.check_limits(warp_, path_);
    switch (instruction.op) {
      case Op::kJump:
        path_.pc = instruction.target;
        return true;
      case Op::kBranch:
        branch(instruction);
        return true;
      case Op::kLoopHead:
        ++path_.pc;
        return !should_yield(gang_, instruction) || park(Path::kYielded);
      case Op::kCall:
        if (enter_call(machine_, warp_, path_)) return true;
        machine_.stop(warp_, path_, {Kind::kCrash, Cause::kStackOverflow});
      case Op::kReturn:
        return_to_caller(machine_, warp_, path_);
        return true;
      case Op::kExit:
        exit_lanes(warp_, path_.mask);
        return false;
      case Op::kBarrier:
        return park(Path::kAtBarrier);
      case Op::kWarpOperation:
        return (machine_.schedule == Schedule::kLockstep && path_.mask == warp_.live &&
                complete_warp_operation_alone(machine_, warp_, path_)) ||
               park(Path::kAtWarpOperation);
      default:
        machine_.stop(warp_, path_, path_.frame->function->stops[instruction.stop]);
    }
  }

  bool park(Path::State state) {
    path_.state = state;
    warp_.paths.push_back(path_);
    return false;
  }

  void branch(const Instruction& instruction) {
    const Mask taken = lanes_taking(gang_, instruction);
    warp_.block->count_edges(instruction, path_.mask, taken);
    if (instruction.skipped_waits != kNowhere)
      gang_.observers().on_branch(gang_, instruction, taken);
    if (taken == path_.mask)
      path_.pc = instruction.target;
    else if (taken == 0)
      path_.pc = instruction.otherwise;
    else
      diverge(warp_, path_, instruction, taken);
  }

  Machine& machine_;
  Warp& warp_;
  Path path_;
  Gang gang_;  // a gang of one warp
};

bool any_path_is(const Warp& warp, Path::State state) {
  return std::any_of(warp.paths.begin(), warp.paths.end(),
                     [&](const Path& path) { return path.state == state; });
}

// Called when no path is ready. Tries to make one ready without another warp's help, and returns
// whether it did.
bool unblock(Machine& machine, Warp& warp) {
  const bool at_warp_operation = any_path_is(warp, Path::kAtWarpOperation);
  if (at_warp_operation && complete_warp_operations(machine, warp)) return true;
  if (release_a_reconvergence(warp)) return true;
  return at_warp_operation && !any_path_is(warp, Path::kYielded) &&
         force_a_warp_operation(machine, warp);
}

}  // namespace

void start_warp(Machine& machine, Warp& warp) {
  warp.live = warp.lanes;
  warp.paths.clear();
  warp.paths.push_back({.frame = &machine.kernel_frame, .mask = warp.lanes});
  warp.reconvergences.clear();
  warp.loop_visits.clear();
  warp.spinning = 0;
  warp.instructions = 0;
  warp.polls = warp.failed_waits = 0;
  warp.must_yield = false;
  warp.clock = {};
  warp.last_poll = {};
  enter_kernel(machine, warp);
  regroup(machine, warp);
}

bool run_warp(Machine& machine, Warp& warp) {
  for (Path& path : warp.paths) {
    if (path.state == Path::kYielded) path.state = Path::kReady;
  }
  bool worked = false;
  do {
    while (const std::optional<Path> path = take_ready_path(machine, warp)) {
      worked |= (path->mask & ~spinning_lanes(machine, warp)) != 0;
      const uint64_t start = machine.instructions;
      const bool had_to_stop = PathRunner(machine, warp, *path).run();
      warp.instructions += machine.instructions - start;
      if (!had_to_stop) return true;
    }
  } while (unblock(machine, warp));
  return worked;
}

}  // namespace warplab::sim
