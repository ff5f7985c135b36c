// Tells blocks apart by the path that they take through a kernel. The executor counts, for each
// block, the threads that follow each edge of each branch.
#pragma once

#include <unordered_set>

#include "simulator/exec/warp.hpp"

namespace warplab::sim {

struct PathSignature {
  // Of the block's shape, and of its counts rounded to powers of two.
  uint64_t hash = 0;
  // The threads, plus all the counts. Among blocks with the same hash, cost is in proportion to it.
  uint64_t work = 0;
};

// The block must have ended.
PathSignature signature_of(const Block& block);

// The paths of the blocks of one kernel that have been watched.
class KnownPaths {
 public:
  enum class Novelty : uint8_t {
    kNone,
    kSlight,  // another signature, or an edge taken more often than in any known block
    kGreat,   // an edge taken for the first time, or twice as often: a kernel has few of these
  };

  Novelty novelty_of(const Block& block, const PathSignature& signature) const;
  void add(const Block& block, const PathSignature& signature);

 private:
  std::unordered_set<uint64_t> hashes_;
  std::vector<uint64_t> most_;  // like Block::edge_counts
};

}  // namespace warplab::sim
