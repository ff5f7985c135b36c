// The 64 bits of an mbarrier, which PTX leaves opaque. From the lowest up, they hold the arrivals
// that the present phase still needs, the arrivals that each phase needs, and the phase's number.
#pragma once

#include <cstdint>

namespace warplab::sim::mbarrier {

constexpr uint64_t kExpectedShift = 20;
constexpr uint64_t kPhaseShift = 40;
constexpr uint64_t kCountBits = (1 << kExpectedShift) - 1;

}  // namespace warplab::sim::mbarrier
