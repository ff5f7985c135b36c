// How the addresses of one warp's access fall on cache lines and on shared memory's banks.
#pragma once

#include "simulator/cost/recording.hpp"
#include "simulator/exec/observer.hpp"

namespace warplab::sim {

// The distinct lines of an access to global memory.
class Lines {
 public:
  explicit Lines(const Access& access);

  const LineAccess* begin() const { return lines_.data(); }
  const LineAccess* end() const { return begin() + size_; }
  uint32_t size() const { return size_; }
  uint32_t sectors() const;

  // Whether there are many, at distances that seldom repeat.
  bool are_random() const;

 private:
  std::array<LineAccess, kMaxLanes> lines_;
  uint32_t size_ = 0;
};

// A bank yields one word a pass, to as many lanes as want that word.
struct BankPasses {
  uint32_t needed = 0;
  uint32_t fewest = 0;  // had the same words been spread evenly over the banks
};

BankPasses bank_passes(const Access& access);

// The passes that shared memory takes if each lane accesses the aligned `width` bytes that contain
// its address.
uint32_t shared_passes(const Access& access, uint32_t width);

// How the lanes of an atomic share addresses.
struct Collisions {
  uint32_t addresses = 0;
  uint32_t longest_queue = 0;
  uint32_t most_in_a_bank = 0;  // of lanes
};

Collisions collisions_of(const Access& access);

}  // namespace warplab::sim
