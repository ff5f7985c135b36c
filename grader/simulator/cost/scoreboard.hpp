// When one warp's instructions would run if it had the card to itself, in cycles since its block
// began. ptxas reorders straight code freely, so there an instruction waits only for its operands.
// Nothing moves across a loop's head or a barrier, and no load moves above a store to its space.
#pragma once

#include <algorithm>

#include "simulator/exec/step.hpp"

namespace warplab::sim {

class Scoreboard {
 public:
  // Returns the cycle at which the instruction starts.
  double issue(const Step& step, const Instruction& instruction, double slots) {
    if (ready_.size() < step.frame->end_row()) ready_.resize(step.frame->end_row());
    const double* ready = ready_.data() + step.frame->first_row;
    double start = earliest_;
    for (const Operand operand : instruction.in) {
      if (is_register(operand)) start = std::max(start, ready[operand]);
    }
    earliest_ += slots;
    if (instruction.is_async_copy && instruction.op == Op::kStore)
      copies_.back() = std::max(copies_.back(), start);
    else if (instruction.cost_class != CostClass::kFree)
      issued_ = std::max(issued_ + slots * kCyclesPerSlot, start);
    return start;
  }

  double earliest_access(Space space, Op op, double start) const {
    const Queue& queue = space == Space::kGlobal ? global_ : shared_;
    if (op == Op::kStore) return start;
    return std::max({start, queue.last_store, queue.in_flight[queue.loads % kLoadsInFlight]});
  }

  // Holds an access back behind earlier ones. Returns the cycle at which it starts.
  double order_access(Space space, Op op, double start, double latency, double busy_cycles) {
    Queue& queue = space == Space::kGlobal ? global_ : shared_;
    start = earliest_access(space, op, start);
    if (op != Op::kStore) queue.in_flight[queue.loads++ % kLoadsInFlight] = start + latency;
    if (op != Op::kLoad) queue.last_store = std::max(queue.last_store, start);
    issued_ = std::max(issued_ + busy_cycles, start);
    return start;
  }

  // Records when the results are ready. Returns how much later that is than all earlier results.
  double finish(const Step& step, const Instruction& instruction, double cycle) {
    double* ready = ready_.data() + step.frame->first_row;
    const bool keeps_some_lanes = step.mask != step.warp.live;
    for (const Operand result : instruction.out) {
      ready[result] = keeps_some_lanes ? std::max(ready[result], cycle) : cycle;
    }
    const double delay = std::max(0.0, cycle - finished_);
    finished_ += delay;
    return delay;
  }

  // Nothing later starts before this cycle.
  void hold_until(double cycle) {
    earliest_ = std::max(earliest_, cycle);
    issued_ = std::max(issued_, cycle);
  }

  void commit_copies() { copies_.push_back(copies_.back()); }

  // Waits for all groups of asynchronous copies but the latest `pending`.
  void wait_for_copies(size_t pending) {
    if (pending + 1 < copies_.size()) hold_until(copies_[copies_.size() - 2 - pending]);
  }

  double issued() const { return issued_; }

 private:
  // Most instructions take a half-width unit for two cycles.
  static constexpr double kCyclesPerSlot = 2;
  // Each load that is moved up takes a register, and ptxas is sparing with those.
  static constexpr size_t kLoadsInFlight = 16;

  struct Queue {
    std::array<double, kLoadsInFlight> in_flight = {};
    size_t loads = 0;
    double last_store = 0;
  };

  std::vector<double> ready_;         // by register row
  std::vector<double> copies_ = {0};  // when each group has arrived; the last is still open
  double earliest_ = 0;
  double issued_ = 0;
  double finished_ = 0;
  Queue global_;
  Queue shared_;
};

}  // namespace warplab::sim
