// Seeded choices for tests that make up their own inputs.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <numeric>
#include <random>
#include <vector>

namespace warplab {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  uint32_t below(size_t bound) { return static_cast<uint32_t>(engine_() % bound); }
  bool one_in(size_t count) { return below(count) == 0; }

  template <typename Choices>
  const auto& pick(const Choices& choices) {
    return choices[below(choices.size())];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

// From 1 to `usual_count`, unless WARPLAB_SEEDS names others, as "17" or "1000-5000".
inline std::vector<uint64_t> test_seeds(uint64_t usual_count) {
  uint64_t first = 1;
  uint64_t last = usual_count;
  if (const char* chosen = std::getenv("WARPLAB_SEEDS"); chosen != nullptr && *chosen != '\0') {
    char* rest = nullptr;
    first = std::strtoull(chosen, &rest, 10);
    last = *rest == '-' ? std::strtoull(rest + 1, nullptr, 10) : first;
  }
  std::vector<uint64_t> seeds(last + 1 - first);
  std::iota(seeds.begin(), seeds.end(), first);
  return seeds;
}

}  // namespace warplab
