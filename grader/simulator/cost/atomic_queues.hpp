// Global atomics on nearby addresses take turns. This finds how much the blocks of a launch share
// those queues.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace warplab::sim {

class AtomicQueues {
 public:
  void add(uint64_t number, uint64_t block, double turns);

  // The chance that two turns, taken by different blocks, are in the same queue. A sample of blocks
  // shows this as well as the whole grid does, which is not true of the longest queue.
  double collision_probability() const;

 private:
  struct Queue {
    double turns = 0;
    uint64_t last_block = UINT64_MAX;
    double turns_of_last_block = 0;

    // Returns the number of pairs that the new turns form with those of other blocks.
    double join(uint64_t block, double more);
  };

  std::unordered_map<uint64_t, Queue> queues_;
  Queue all_;
  double pairs_ = 0;
  double collisions_ = 0;
  double longest_ = 0;  // the most turns that one block took in one queue
};

}  // namespace warplab::sim
