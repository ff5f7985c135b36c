// Global atomics on nearby addresses take turns. This finds how long a launch's queues are.
// A turn is the time of one atomic on a float, and a line is the range that shares a queue.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace warplab::sim {

class AtomicQueues {
 public:
  void add(uint64_t line, uint64_t block, double turns);

  // The chance that two turns, taken by different blocks, are at the same line. A sample of blocks
  // shows this as well as the whole grid does, which is not true of the longest queue.
  double collision_probability() const;

  // The most turns that one block took at one line.
  double longest_of_one_block() const { return longest_; }

 private:
  struct Queue {
    double turns = 0;
    uint64_t last_block = UINT64_MAX;
    double turns_of_last_block = 0;

    // Returns the number of pairs that the new turns form with those of other blocks.
    double join(uint64_t block, double more);
  };

  std::unordered_map<uint64_t, Queue> lines_;
  Queue all_;
  double pairs_ = 0;
  double collisions_ = 0;
  double longest_ = 0;
};

}  // namespace warplab::sim
