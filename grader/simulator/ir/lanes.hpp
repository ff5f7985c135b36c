// Sets of lanes within a warp.
#pragma once

#include <bit>
#include <cstdint>

namespace warplab::sim {

constexpr int kMaxLanes = 64;

using Mask = uint64_t;

constexpr Mask lane_bit(int lane) { return Mask{1} << lane; }
constexpr Mask low_bits(int count) { return count >= 64 ? ~Mask{0} : lane_bit(count) - 1; }
constexpr bool has_lane(Mask mask, int lane) { return (mask >> lane & 1) != 0; }
constexpr int first_lane(Mask mask) { return std::countr_zero(mask); }

// for (int lane : LanesOf(mask)) visits the lanes of a mask, lowest first.
class LanesOf {
 public:
  constexpr explicit LanesOf(Mask mask) : rest_(mask) {}
  constexpr LanesOf begin() const { return *this; }
  static constexpr LanesOf end() { return LanesOf(0); }
  constexpr int operator*() const { return first_lane(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const LanesOf&) const = default;

 private:
  Mask rest_;
};

}  // namespace warplab::sim
