// The layout of an mbarrier's 64 bits, which PTX leaves opaque. From the lowest bit up, they hold
// the count of arrivals that the current phase still needs, the count that each phase needs, and
// the number of the phase.
#pragma once

#include <cstdint>

namespace warplab::sim::mbarrier {

constexpr uint64_t kExpectedShift = 20;
constexpr uint64_t kPhaseShift = 40;
constexpr uint64_t kCountBits = (1 << kExpectedShift) - 1;

}  // namespace warplab::sim::mbarrier
