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
         warp.watchers == 0 && warp.spinning == 0 && warp.loop_visits.empty();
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
      if (instruction.index != kNowhere) step.observers().on_branch(step, instruction, taken);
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

// Runs the gang, following calls and returns. Returns the pc at which it stopped, within
// `gang.frame`.
uint32_t run_together(Gang& gang, uint32_t pc) {
  Machine& machine = gang.machine;
  for (;; machine.instructions += gang.count) {
    const CallFrame& frame = *gang.frame;
    if (machine.instructions > machine.next_limit_check)
      machine.check_limits(gang.warp, {&frame, pc, kNowhere, gang.mask});
    gang.forms().enter(frame, frame.end_row());
    pc = gang.run(frame.code->ganged, pc);
    const Instruction& next = *gang.exited_at;
    if (next.op == Op::kCall && !gang.is_watched() && enter_call(gang, next)) {
      pc = 0;
    } else if (next.op == Op::kReturn && !gang.is_watched()) {
      return_to_caller(gang, next);
      pc = frame.call_pc + 1;
    } else {
      return pc;
    }
  }
}

}  // namespace

bool run_in_gangs(Machine& machine, Warp& warp) {
  uint32_t last_count = 0;
  for (bool goes_on = true; goes_on;) {
    Gang gang(machine, warp, size_of_gang(warp));
    if (gang.count < 2) break;
    gang.frame = warp.paths[0].frame;
    gang.mask = warp.paths[0].mask;

    if (std::exchange(last_count, gang.count) != gang.count) gang.forms().forget_all();
    const uint64_t start = machine.instructions;
    const uint32_t pc = run_together(gang, warp.paths[0].pc);
    machine.ganged_instructions += machine.instructions - start;
    const uint64_t each = (machine.instructions - start) / gang.count + 1;
    if (gang.exited_at->op != Op::kExit)
      gang.forms().materialise_all(gang, gang.frame->code->needs_temporaries[pc]);

    for (Warp& member : gang.warps()) {
      member.paths[0].frame = gang.frame;
      member.paths[0].pc = pc;
      member.instructions += each;
      const bool handled =
          member.watchers == 0 && run_control_flow(gang.step_of(member), *gang.exited_at);
      machine.instructions += handled ? 1 : 0;
      if (&member == &warp) goes_on = handled;
    }
    // A gang that is the whole block keeps its forms through a barrier.
    if (gang.exited_at->op == Op::kBarrier && gang.count == warp.block->warps.size())
      release_barriers(machine, *warp.block);
  }
  return last_count != 0;
}

}  // namespace warplab::sim
