#include "simulator/cost/atomic_queues.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Bounds the memory. Atomics that are spread over more queues than this hardly queue.
constexpr size_t kMostQueues = 1 << 16;

}  // namespace

double AtomicQueues::Queue::join(uint64_t block, double more) {
  if (block != last_block) turns_of_last_block = 0;
  last_block = block;
  turns += more;
  turns_of_last_block += more;
  return more * (turns - turns_of_last_block);
}

void AtomicQueues::add(uint64_t number, uint64_t block, double turns) {
  pairs_ += all_.join(block, turns);
  if (queues_.size() == kMostQueues && !queues_.contains(number)) return;
  Queue& queue = queues_[number];
  collisions_ += queue.join(block, turns);
  longest_ = std::max(longest_, queue.turns_of_last_block);
}

// One block alone gives no evidence, and the usual atomic is on one address.
double AtomicQueues::collision_probability() const {
  return pairs_ > 0 ? collisions_ / pairs_ : longest_ / std::max(all_.turns, 1.0);
}

}  // namespace warplab::sim
