#include "simulator/exec/warp_runner.hpp"

#include <algorithm>

#include "simulator/exec/paths.hpp"
#include "simulator/exec/rendezvous.hpp"
#include "simulator/exec/spinning.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

void grow_stack(Machine& machine, Warp& warp, uint64_t needed) {
  const uint64_t bytes = std::max(needed, 2 * warp.stack.size);
  machine.bookkeeping.add(4 * (bytes - warp.stack.size));  // a checker may mirror it
  Pages larger(bytes);
  std::copy_n(warp.stack.bytes.data(), warp.stack.size, larger.data());
  warp.stack.bytes = std::move(larger);
  warp.stack.size = bytes;
  warp.stack_set.resize(bytes / 4 / warp.width, ~Mask{0});
}

void open_frame(Machine& machine, Warp& warp, const CallFrame& frame, Mask lanes) {
  const size_t groups = frame.end_row() * warp.groups();
  if (groups > warp.registers.size()) {
    machine.bookkeeping.add((groups - warp.registers.size()) * sizeof(LaneGroup));
    warp.registers.resize(groups);
  }
  if (frame.end_loop() > warp.loop_glimpses.size()) warp.loop_glimpses.resize(frame.end_loop());
  if (frame.function->frame_bytes == 0) return;

  const uint64_t needed = round_up(frame.frame_end(), 4) * warp.width;
  if (needed > warp.stack.size) grow_stack(machine, warp, needed);
  warp.stack_used = std::max(warp.stack_used, needed);
  machine.instructions +=
      frame.function->frame_bytes / 2048;  // so that the limit bounds clearing it
  warp.block->observers->on_frame(warp, frame, lanes);
}

Mask lanes_where(Row predicate, const Step& step) {
  Mask lanes = 0;
  for (size_t group = 0; group < step.warp.groups(); ++group) {
    const uint32_t some =
        step.machine.calls.unit().lanes_with_low_bit(predicate.groups[group].low.data());
    lanes |= Mask{some} << group * kGroupLanes;
  }
  return lanes & step.mask;
}

// Runs one path, which is meanwhile not among its warp's.
class PathRunner {
 public:
  PathRunner(Machine& machine, Warp& warp, const Path& path)
      : machine_(machine), warp_(warp), path_(path), step_(machine, warp) {}

  // Returns false if the schedule interrupted the lanes, and true if they had to stop.
  bool run() {
    for (;;) {
      if (!run_straight()) {
        park(Path::kReady);
        return false;
      }
      const bool reconverges = path_.pc == reconvergence_pc();
      if (!(reconverges ? arrive_at_reconvergence(warp_, path_) : steer(path_.instruction())))
        return true;
    }
  }

 private:
  uint32_t reconvergence_pc() const {
    if (path_.reconvergence == kNowhere) return kNowhere;
    const ReconvergencePoint& reconvergence = warp_.reconvergences[path_.reconvergence];
    return reconvergence.frame == path_.frame ? reconvergence.pc : kNowhere;
  }

  // Runs up to the reconvergence point, or to an instruction that steers. Returns false if
  // interrupted.
  bool run_straight() {
    step_.frame = path_.frame;
    step_.mask = path_.mask;
    step_.reconvergence_pc = reconvergence_pc();
    auto* rows = reinterpret_cast<std::byte*>(warp_.registers.data() +
                                              path_.frame->end_row() * warp_.groups());
    const bool may_interrupt = machine_.schedule == Schedule::kRandom;
    if (warp_.watchers == 0 && !may_interrupt) run_freely(rows);

    const Instruction* code = path_.frame->function->code.data();
    uint32_t pc = path_.pc;
    bool interrupted = false;
    while (pc != step_.reconvergence_pc && !interrupted) {
      const Instruction& instruction = code[pc];
      if (warp_.watchers != 0) step_.observers().on_instruction(step_, instruction);
      if (instruction.steers()) break;
      const MicroOp* op = path_.frame->code->stepped.at(pc++);
      op->run(op, rows, step_);
      interrupted = may_interrupt && interrupts_after(instruction);
    }
    machine_.instructions += pc - path_.pc + 1;
    path_.pc = pc;
    return !interrupted;
  }

  // Runs micro-ops, through jumps and loops, until one hands back.
  void run_freely(std::byte* rows) {
    const Code& code = *path_.frame->code;
    const bool converged = path_.mask == warp_.live && step_.reconvergence_pc == kNowhere;
    step_.executed = -int64_t{path_.pc};
    step_.allowance = static_cast<int64_t>(machine_.next_review - machine_.instructions);
    for (const MicroOp* op = (converged ? code.converged : code.divergent).at(path_.pc);
         op != nullptr;)
      op = op->run(op, rows, step_);
    path_.pc = path_.frame->pc_of(*step_.left_at);
    machine_.instructions += step_.executed + path_.pc;
  }

  bool interrupts_after(const Instruction& instruction) {
    return instruction.op == Op::kLoad && !instruction.in_frame && machine_.random.below(2) == 0 &&
           (path_.mask & spinning_lanes(machine_, warp_)) == 0;
  }

  // Returns whether the path can go on.
  bool steer(const Instruction& instruction) {
    if (machine_.instructions > machine_.next_review) machine_.review(warp_, path_);
    switch (instruction.op) {
      case Op::kJump:
        path_.pc = instruction.target;
        return true;
      case Op::kBranch:
        branch(instruction);
        return true;
      case Op::kLoopHead:
        ++path_.pc;
        return !should_yield(step_, instruction) || park(Path::kYielded);
      case Op::kCall:
        call(instruction);
        return true;
      case Op::kReturn:
        return_to_caller(instruction);
        return true;
      case Op::kExit:
        exit_lanes(warp_, path_.mask);
        return false;
      case Op::kBarrier:
        return park(Path::kAtBarrier);
      case Op::kWarpOperation:
        if (machine_.schedule != Schedule::kLockstep || path_.mask != warp_.live ||
            !complete_warp_operation_alone(machine_, warp_, path_)) {
          return park(Path::kAtWarpOperation);
        }
        ++path_.pc;
        return true;
      default:
        machine_.stop(warp_, path_, path_.frame->function->stops[instruction.index]);
    }
  }

  bool park(Path::State state) {
    path_.state = state;
    warp_.paths.push_back(path_);
    return false;
  }

  void branch(const Instruction& instruction) {
    const Mask taken = lanes_where(step_.in(instruction.in[0]), step_);
    if (instruction.index != kNowhere) step_.observers().on_branch(step_, instruction, taken);
    if (taken == path_.mask)
      path_.pc = instruction.target;
    else if (taken == 0)
      path_.pc = instruction.otherwise;
    else
      diverge(warp_, path_, instruction, taken);
  }

  void pass(const CallFrame& from, Operand value, const CallFrame& to, Operand reg, bool wide) {
    machine_.copy_row(warp_.writable_row(to, reg), warp_.row(from, value), path_.mask, wide);
  }

  void call(const Instruction& instruction) {
    const CallFrame* callee = machine_.calls.enter(*path_.frame, instruction);
    if (callee == nullptr) {
      machine_.stop(warp_, path_, {Kind::kCrash, "the stack overflows: a recursion goes too far"});
    }
    open_frame(machine_, warp_, *callee, path_.mask);
    for (size_t i = 0; i < instruction.in.size(); ++i) {
      pass(*path_.frame, instruction.in[i], *callee, callee->function->parameters[i],
           instruction.is_wide_argument(i));
    }
    path_.frame = callee;
    path_.pc = 0;
  }

  void return_to_caller(const Instruction& instruction) {
    const CallFrame& callee = *path_.frame;
    path_.frame = callee.caller;
    path_.pc = callee.call_pc;
    const Instruction& call = path_.instruction();
    if (!call.out.empty())
      pass(callee, instruction.in[0], *callee.caller, call.out[0], call.wide_result);
    ++path_.pc;
  }

  Machine& machine_;
  Warp& warp_;
  Path path_;
  Step step_;
};

bool any_path_is(const Warp& warp, Path::State state) {
  return std::any_of(warp.paths.begin(), warp.paths.end(),
                     [&](const Path& path) { return path.state == state; });
}

// No path is ready. Returns whether one can be made so without another warp's help.
bool unblock(Machine& machine, Warp& warp) {
  const bool exchanging = any_path_is(warp, Path::kAtWarpOperation);
  if (exchanging && complete_warp_operations(machine, warp)) return true;
  if (release_a_reconvergence(warp)) return true;
  return exchanging && !any_path_is(warp, Path::kYielded) && force_a_warp_operation(machine, warp);
}

}  // namespace

void start_warp(Machine& machine, Warp& warp) {
  warp.live = warp.lanes;
  warp.paths = {Path{.frame = &machine.kernel_frame, .mask = warp.lanes}};
  warp.reconvergences.clear();
  warp.loop_visits.clear();
  warp.spinning = 0;
  warp.polls = 0;
  warp.last_poll = {};
  // What an earlier block left on the stack must not show, as that depends on the number of cores.
  if (const uint64_t bytes = std::exchange(warp.stack_used, 0); bytes != 0) {
    std::memset(warp.stack.bytes.data(), 0, bytes);
    std::fill_n(warp.stack_set.begin(), bytes / 4 / warp.width, ~Mask{0});
  }
  open_frame(machine, warp, machine.kernel_frame, warp.lanes);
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
      if (!PathRunner(machine, warp, *path).run()) return true;
    }
  } while (unblock(machine, warp));
  return worked;
}

}  // namespace warplab::sim
