#include "simulator/exec/patterns.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr size_t kMaxPatterns = 512;
constexpr uint64_t kFreeAttempts = 64;
constexpr uint64_t kInstructionsPerAttempt = 20'000;

bool has_steps_within_pieces(const Pattern& pattern, int32_t step) {
  for (uint32_t lane = 1; lane < pattern.lanes; ++lane) {
    if (lane % Pattern::kPieceLanes != 0 &&
        pattern.distances[lane] - pattern.distances[lane - 1] != step)
      return false;
  }
  return true;
}

}  // namespace

bool Patterns::has_budget(uint64_t instructions) const {
  return attempts_ < kFreeAttempts + instructions / kInstructionsPerAttempt;
}

[[gnu::noinline]] const Pattern* Patterns::find(std::span<const int64_t> distances,
                                                uint64_t instructions) {
  if (!has_budget(instructions)) return nullptr;
  ++attempts_;
  const auto [lowest, highest] = std::ranges::minmax(distances);
  if (lowest == 0 && highest == 0) return &kUniform;
  if (lowest < -Pattern::kMaxDistance || highest > Pattern::kMaxDistance) return nullptr;

  Pattern pattern{.lanes = static_cast<uint32_t>(distances.size()),
                  .lowest = static_cast<int32_t>(lowest),
                  .highest = static_cast<int32_t>(highest),
                  .step = static_cast<int32_t>(distances[1])};
  for (size_t lane = 0; lane < distances.size(); ++lane) {
    pattern.distances[lane] = static_cast<int32_t>(distances[lane]);
    pattern.bits |= static_cast<uint32_t>(distances[lane]);
    if (distances[lane] != distances[1] * static_cast<int64_t>(lane)) pattern.step = 0;
  }
  pattern.pieces = has_steps_within_pieces(pattern, 0)   ? Pattern::kSameWord
                   : has_steps_within_pieces(pattern, 4) ? Pattern::kConsecutiveWords
                                                         : Pattern::kIrregular;
  for (const Pattern& known : patterns_) {
    if (known.highest == highest && known == pattern) return &known;
  }
  return patterns_.size() == kMaxPatterns ? nullptr : &patterns_.emplace_back(pattern);
}

const Pattern* Patterns::combine_uncached(Combination& known, Combination wanted,
                                          uint64_t instructions) {
  if (!has_budget(instructions)) return nullptr;
  std::array<int64_t, kMaxGangLanes> distances;
  const uint32_t lanes = std::max(wanted.a->lanes, wanted.b->lanes);
  for (uint32_t lane = 0; lane < lanes; ++lane)
    distances[lane] =
        int64_t{wanted.a->distances[lane]} * wanted.factor + wanted.b->distances[lane];
  wanted.result = find(std::span(distances).first(lanes), instructions);
  known = wanted;
  return known.result;
}

}  // namespace warplab::sim
