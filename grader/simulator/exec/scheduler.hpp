// Runs the blocks of a launch. Another block is admitted only when all running ones wait, up to the
// number that a real card holds: any more, and a barrier across blocks would seem to work.
#pragma once

#include <deque>

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

class Scheduler {
 public:
  Scheduler(Machine& machine, uint64_t most_resident);

  // Runs the next `count` blocks of the launch's order to their end. Throws Stopped.
  void run(uint64_t count);

 private:
  enum Standing : uint8_t { kFinished, kWorking, kWaiting, kStuck };

  Block& make_block();
  void admit();
  Standing give_turn(Block& block);
  bool run_pass(Block& block);
  size_t turn_of(size_t position, size_t count, uint64_t rotation) const;

  Machine& machine_;
  uint64_t most_resident_;
  uint64_t started_ = 0;
  std::deque<Block> blocks_;
  std::vector<Block*> resident_;
  std::vector<Block*> spare_;
};

}  // namespace warplab::sim
