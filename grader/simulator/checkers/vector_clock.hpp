// A sparse vector clock. It maps a thread, a warp or a block to a time, and their accesses before
// that time happen before the holder of the clock.
//
// It is an immutable Patricia trie. Copying is free, and when a hundred thousand blocks each pass a
// clock on to the next, their clocks share nearly all their nodes.
#pragma once

#include <cstdint>
#include <memory>

namespace warplab::sim {

class VectorClock {
 public:
  bool empty() const { return root_ == nullptr; }
  uint32_t time_of(uint64_t key) const;  // zero if the key is absent

  // Compares identity. Clocks that were built separately are unequal even if their entries match.
  bool operator==(const VectorClock&) const = default;

  // A join keeps the later time for each key.
  void join(uint64_t key, uint32_t time);
  void join(const VectorClock& other);

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace warplab::sim
