#include "simulator/exec/warp_runner.hpp"

#include <algorithm>

#include "simulator/exec/paths.hpp"
#include "simulator/exec/rendezvous.hpp"
#include "simulator/exec/spinning.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

void open_frame(Machine& machine, Warp& warp, const CallFrame& frame, Mask lanes) {
  const size_t values = size_t{frame.end_row()} * warp.width;
  if (values > warp.registers.size()) {
    machine.bookkeeping.add((values - warp.registers.size()) * sizeof(uint64_t));
    warp.registers.resize(values);
  }
  if (frame.function->frame_bytes == 0) return;

  const uint64_t needed = round_up(frame.frame_end(), 16) * warp.width;
  if (needed > warp.stack.size) {
    const uint64_t bytes = std::max(needed, 2 * warp.stack.size);
    machine.bookkeeping.add(2 * (bytes - warp.stack.size));  // a checker mirrors it
    Pages larger(bytes);
    std::copy_n(warp.stack.bytes.data(), warp.stack.size, larger.data());
    warp.stack.bytes = std::move(larger);
    warp.stack.size = bytes;
  }
  machine.notify(&Observer::on_frame, warp, frame, lanes);
}

Mask lanes_where(const uint64_t* predicate, const Step& step) {
  uint64_t any = 0;
  uint64_t all = 1;
  for_each_lane(step.mask, step.width, [&](int lane) {
    any |= predicate[lane];
    all &= predicate[lane];
  });
  if ((any & 1) == all) return all != 0 ? step.mask : 0;
  Mask lanes = 0;
  for (const int lane : LanesOf(step.mask)) lanes |= (predicate[lane] & 1) << lane;
  return lanes;
}

// Runs one path, which is meanwhile not among its warp's.
class PathRunner {
 public:
  PathRunner(Machine& machine, Warp& warp, const Path& path)
      : machine_(machine), warp_(warp), path_(path), step_{machine, warp, nullptr,   nullptr,
                                                           nullptr, 0,    warp.width} {}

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
    step_.registers = warp_.frame_of(*path_.frame);
    step_.constants = path_.frame->function->constants.data();
    step_.mask = path_.mask;

    const Instruction* code = path_.frame->function->code.data();
    const uint32_t stop_pc = reconvergence_pc();
    const bool may_interrupt = machine_.schedule == Schedule::kRandom;
    uint32_t pc = path_.pc;
    bool interrupted = false;
    while (pc != stop_pc && !interrupted) {
      const Instruction& instruction = code[pc];
      if (warp_.watchers != 0) machine_.notify(&Observer::on_instruction, step_, instruction);
      if (instruction.op >= Op::kJump) break;
      instruction.run(instruction, step_);
      ++pc;
      interrupted = may_interrupt && interrupts_after(instruction);
    }
    machine_.instructions += pc - path_.pc + 1;
    path_.pc = pc;
    return !interrupted;
  }

  bool interrupts_after(const Instruction& instruction) {
    return instruction.op == Op::kLoad && !instruction.in_frame && machine_.random.below(2) == 0 &&
           (path_.mask & spinning_lanes(machine_, warp_)) == 0;
  }

  // Returns whether the path can go on.
  bool steer(const Instruction& instruction) {
    if (machine_.instructions > machine_.limits.instructions) {
      machine_.stop(warp_, path_, {Kind::kTimeout, ""});
    }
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
        return park(Path::kAtWarpOperation);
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
    if (instruction.index != kNowhere)
      machine_.notify(&Observer::on_branch, step_, instruction, taken);
    if (taken == path_.mask)
      path_.pc = instruction.target;
    else if (taken == 0)
      path_.pc = instruction.otherwise;
    else
      diverge(warp_, path_, instruction, taken);
  }

  void pass(const CallFrame& from, Operand value, const CallFrame& to, Operand reg) {
    const uint64_t* source = warp_.row(from, value);
    uint64_t* destination = warp_.frame_of(to) + static_cast<size_t>(reg) * warp_.width;
    for_each_lane(path_.mask, warp_.width, [&](int lane) { destination[lane] = source[lane]; });
  }

  void call(const Instruction& instruction) {
    const CallFrame* callee = machine_.calls.enter(*path_.frame, instruction);
    if (callee == nullptr) {
      machine_.stop(warp_, path_, {Kind::kCrash, "the stack overflows: a recursion goes too far"});
    }
    open_frame(machine_, warp_, *callee, path_.mask);
    for (size_t i = 0; i < instruction.in.size(); ++i) {
      pass(*path_.frame, instruction.in[i], *callee, callee->function->parameters[i]);
    }
    path_.frame = callee;
    path_.pc = 0;
  }

  void return_to_caller(const Instruction& instruction) {
    const CallFrame& callee = *path_.frame;
    path_.frame = callee.caller;
    path_.pc = callee.call_pc;
    const Instruction& call = path_.instruction();
    if (!call.out.empty()) pass(callee, instruction.in[0], *callee.caller, call.out[0]);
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
