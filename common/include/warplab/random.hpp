// The random number generator for a lab's inputs, SplitMix64. Unlike the standard library's
// distributions, it gives the same numbers with every compiler, so a seed repeats a run anywhere.
#pragma once

#include <cstdint>

namespace warplab {

// SplitMix64's mixing function, which also serves as a hash of an integer.
constexpr uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

class Random {
 public:
  explicit Random(uint64_t seed) : state_(scramble(seed)) {}

  uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

  // Returns a number from 0 to bound - 1.
  uint64_t below(uint64_t bound) { return next() % bound; }

 private:
  uint64_t state_;
};

}  // namespace warplab
