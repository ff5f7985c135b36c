// ptxas merges accesses to neighbouring words of shared memory into one of up to 16 bytes, whatever
// their order, and across the trips of a loop that it unrolls. Front ends differ in how much of
// that unrolling they leave to it, so this goes by the addresses that a warp uses and not by the
// code.
#pragma once

#include <optional>
#include <vector>

#include "simulator/cost/access_shape.hpp"

namespace warplab::sim {

// Of one warp.
class VectorAccesses {
 public:
  // If the access joins earlier ones, returns the cycles that it adds to theirs. `cycles` is what
  // it would take alone, and `alignment` the widest vector that ptxas could show to be aligned.
  std::optional<double> merge(const Access& access, double cycles, uint32_t alignment);

  // Nothing is merged across a barrier, a branch or an access of another kind.
  void close() { open_.clear(); }

 private:
  struct Vector {
    uint64_t address;  // the first lane's
    uint64_t shape;    // a hash of the lanes and their distances
    uint32_t bytes;    // a bit for each that has been accessed
    double cycles;
  };

  std::vector<Vector> open_;
  Op op_ = Op::kLoad;
};

}  // namespace warplab::sim
