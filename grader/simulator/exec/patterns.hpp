// How a value differs between the lanes of a gang, where it is the same every time round a loop,
// and in every block: threadIdx.x, say, or four times a row's number.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>

#include "simulator/ir/lanes.hpp"

namespace warplab::sim {

// The registers of more would not stay in the cache.
constexpr uint32_t kMaxGangWarps = 8;
constexpr size_t kMaxGangLanes = size_t{kMaxGangWarps} * kMaxLanes;

struct Pattern {
  // How each 16 lanes lie, were these the distances between addresses.
  enum Pieces : uint8_t { kSameWord, kConsecutiveWords, kIrregular };
  static constexpr int kPieceLanes = 16;
  static constexpr int32_t kMaxDistance = 1 << 29;

  alignas(64) std::array<int32_t, kMaxGangLanes> distances = {};  // from the first lane's value
  uint32_t lanes = 0;
  int32_t lowest = 0;
  int32_t highest = 0;
  int32_t step = 0;   // if each lane is this far from the one before, and otherwise 0
  uint32_t bits = 0;  // those that are set in any distance
  Pieces pieces = kSameWord;

  bool operator==(const Pattern&) const = default;
};

// For a gang of any size.
inline constexpr Pattern kUniform;

// Keeps each pattern once, for the length of a launch. Making one takes far longer than an
// instruction does, so they are rationed by `instructions`, the launch's count so far. The
// functions return null when the ration is spent, or when lanes lie too far apart.
class Patterns {
 public:
  const Pattern* find(std::span<const int64_t> distances, uint64_t instructions);

  // a * factor + b, of which one at least is not uniform.
  const Pattern* combine(const Pattern* a, int32_t factor, const Pattern* b,
                         uint64_t instructions) {
    const auto hash =
        (reinterpret_cast<uintptr_t>(a) * 3 + reinterpret_cast<uintptr_t>(b) + factor) *
        0x9e37'79b9'7f4a'7c15;
    Combination& known = combinations_[hash >> 56];
    if (known.a != a || known.b != b || known.factor != factor)
      return combine_uncached(known, {a, b, factor}, instructions);
    return known.result;
  }

  bool has_budget(uint64_t instructions) const;

 private:
  struct Combination {
    const Pattern* a = nullptr;
    const Pattern* b = nullptr;
    int32_t factor = 0;
    const Pattern* result = nullptr;
  };

  const Pattern* combine_uncached(Combination& known, Combination wanted, uint64_t instructions);

  std::deque<Pattern> patterns_;
  std::array<Combination, 256> combinations_ = {};
  uint64_t attempts_ = 0;
};

}  // namespace warplab::sim
