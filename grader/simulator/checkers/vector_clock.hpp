// What a thread knows to have happened: for some threads, warps and blocks, a time before which all
// their accesses are ordered before its own. This is a vector clock, kept as an immutable Patricia
// trie so that a chain through a hundred thousand blocks shares nearly all its nodes.
#pragma once

#include <cstdint>
#include <memory>

namespace warplab::sim {

class VectorClock {
 public:
  bool empty() const { return root_ == nullptr; }
  uint32_t time_of(uint64_t key) const;  // zero if unknown

  // True only of copies, and not of all that know the same.
  bool operator==(const VectorClock&) const = default;

  // Both keep the later of two times.
  void join(uint64_t key, uint32_t time);
  void join(const VectorClock& other);

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace warplab::sim
