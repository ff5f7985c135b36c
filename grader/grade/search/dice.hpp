// The random choices of the search. Its seed is fixed, so every answer gets the same grade
// anywhere.
#pragma once

#include <cmath>
#include <initializer_list>
#include <numeric>
#include <vector>

#include <warplab/random.hpp>

namespace warplab::search {

class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  // Both ends are included.
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random_.below(most - least + 1));
  }
  // From 1 to `most`, with each doubling as likely as any other.
  int64_t of_any_magnitude(int64_t most) {
    const int64_t low = int64_t{1} << between(0, std::ilogb(static_cast<double>(most)));
    return between(low, std::min(2 * low - 1, most));
  }
  bool percent(int chance) { return between(0, 99) < chance; }
  bool chance(double share) {
    return static_cast<double>(random_.below(1 << 20)) < share * (1 << 20);
  }
  int sign() { return percent(50) ? 1 : -1; }

  // Returns a position in the list, in proportion to its weight.
  int weighted(std::initializer_list<int> weights) {
    int64_t left = between(0, std::accumulate(weights.begin(), weights.end(), 0) - 1);
    int position = 0;
    while ((left -= weights.begin()[position]) >= 0) ++position;
    return position;
  }

  template <class T>
  const T& among(const std::vector<T>& values) {
    return values[random_.below(values.size())];
  }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[random_.below(values.size())];
  }

 private:
  Random random_;
};

}  // namespace warplab::search
