// How the addresses of one warp's access fall on cache lines and on shared memory's banks.
#pragma once

#include "simulator/exec/observer.hpp"

namespace warplab::sim {

constexpr uint32_t kWordBytes = 4;
constexpr uint64_t kSectorBytes = 32;
constexpr uint64_t kLineBytes = 128;

struct LineAccess {
  uint64_t line;     // the address divided by kLineBytes
  uint32_t sectors;  // a bit for each
};

// The distinct lines of an access to global memory.
class Lines {
 public:
  explicit Lines(const Access& access);

  const LineAccess* begin() const { return lines_.data(); }
  const LineAccess* end() const { return begin() + size_; }
  uint32_t size() const { return size_; }
  uint32_t sectors() const;

  // Whether many of the lines between the first and the last are left out.
  bool are_scattered() const {
    return size_ > 2 && lines_[size_ - 1].line - lines_[0].line > size_ + size_ / 2;
  }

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

// The cycles for which shared memory is busy if each lane accesses the aligned `width` bytes that
// contain its address.
uint32_t shared_cycles(const Access& access, uint32_t width);

// How the lanes of an atomic share addresses.
struct Collisions {
  uint32_t addresses = 0;
  uint32_t longest_queue = 0;
};

Collisions collisions_among(const Access& access, Mask lanes);

}  // namespace warplab::sim
