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

  uint64_t most_resident() const { return most_resident_; }

  // These apply to the blocks that start from now on.
  void observe_with(const Observers& observers) { observers_ = &observers; }
  void let_blocks_overtake() { lets_blocks_overtake_ = true; }

  // Runs the next `count` blocks of the launch's order to their end, with any later ones that they
  // wait for. Throws Stopped.
  void run(uint64_t count);

  // Runs the next block by itself, until it ends or has to wait. It stays resident, and observers
  // are not told of its end. Call `run` to go on, or `withdraw_block` to start it afresh.
  const Block& start_alone();
  void withdraw_block();

  // Checks the instruction limits once more, after the last block has ended.
  void check_limits_after_last_block();

 private:
  enum BlockStatus : uint8_t { kFinished, kWorking, kWaiting, kStuck };

  Block& make_block();
  void admit();
  void run_to_first_atomic(Block& block);
  void stop_deadlocked();
  BlockStatus run_block(Block& block);
  bool may_form_gangs(const Block& block) const;
  bool run_pass(Block& block);
  size_t turn_of(size_t position, size_t count, uint64_t rotation) const;

  Machine& machine_;
  uint64_t most_resident_;
  const Observers* observers_;
  bool lets_blocks_overtake_;
  bool has_waited_for_turn_ = false;
  std::deque<Block> blocks_;
  std::vector<Block*> resident_;
  std::vector<Block*> spare_;
};

}  // namespace warplab::sim
