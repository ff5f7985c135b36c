// The per-lane part of an affine value (see forms.hpp). A pattern says how a value differs between
// the lanes of a gang. Values such as threadIdx.x, or four times threadIdx.y, have the same pattern
// in every block and in every iteration of a loop.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>

#include "simulator/ir/lanes.hpp"

namespace warplab::sim {

// The registers of a larger gang would not fit in the host's cache.
constexpr uint32_t kMaxGangWarps = 8;
constexpr size_t kMaxGangLanes = size_t{kMaxGangWarps} * kMaxLanes;

struct Pattern {
  // The layout of each 16 consecutive lanes, if the distances are taken as byte offsets.
  enum Pieces : uint8_t { kSameWord, kConsecutiveWords, kIrregular };
  static constexpr int kPieceLanes = 16;
  static constexpr int32_t kMaxDistance = 1 << 29;

  alignas(64) std::array<int32_t, kMaxGangLanes> distances = {};  // from the first lane's value
  uint32_t lanes = 0;
  int32_t lowest = 0;
  int32_t highest = 0;
  int32_t step = 0;   // the constant stride between lanes, or 0 if there is none
  uint32_t bits = 0;  // the OR of all distances, for checking alignment
  Pieces pieces = kSameWord;

  bool operator==(const Pattern&) const = default;
};

// The pattern of a value that is the same in all lanes. It suits a gang of any size.
inline constexpr Pattern kUniform;

// Interns patterns for the duration of a launch. Making one takes far longer than an instruction,
// so there is a budget, which grows with `instructions`, the launch's count so far. The functions
// return null when the budget is spent, or when the lanes' values are too far apart.
class Patterns {
 public:
  const Pattern* find(std::span<const int64_t> distances, uint64_t instructions);

  // Returns a * factor + b. At least one of a and b must not be uniform.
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
