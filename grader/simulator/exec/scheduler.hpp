// Schedules the blocks of a launch. Normally one block runs at a time, and more are admitted only
// when all the resident ones wait. It never admits more than a real card holds, since a grid-wide
// barrier that hangs on the card would then seem to work.
#pragma once

#include <deque>

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

class Scheduler {
 public:
  Scheduler(Machine& machine, const Observers& observers, uint64_t most_resident);

  // From now on, `choose` gives each block's observers, by its place in the launch's order.
  void choose_observers(std::function<const Observers&(uint64_t)> choose) {
    choose_ = std::move(choose);
  }

  // Runs the next `count` blocks of the launch's order to their end, or stops sooner if
  // `has_enough` says so while no block is running. Throws Stopped.
  void run(uint64_t count, const std::function<bool()>& has_enough = {});

  // Checks the instruction limits once more, after the last block has ended.
  void check_limits_after_last_block();

 private:
  enum BlockStatus : uint8_t { kFinished, kWorking, kWaiting, kStuck };

  Block& make_block();
  void admit();
  bool lets_blocks_overtake() const;
  void run_to_first_atomic(Block& block);
  void stop_deadlocked();
  BlockStatus run_block(Block& block);
  bool may_form_gangs(const Block& block) const;
  bool run_pass(Block& block);
  size_t turn_of(size_t position, size_t count, uint64_t rotation) const;

  Machine& machine_;
  uint64_t most_resident_;
  const Observers& observers_;
  std::function<const Observers&(uint64_t)> choose_;
  bool has_waited_for_turn_ = false;
  std::deque<Block> blocks_;
  std::vector<Block*> resident_;
  std::vector<Block*> spare_;
};

}  // namespace warplab::sim
