// Checks a new access against a region's shadow memory, and reports the races that it finds.
#pragma once

#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {

// Checks a warp's access against those of other threads, and records it. `first` describes the
// warp's lane 0. The logs must have been materialised. Defined in thread_races.cpp.
void check_and_record(Findings& findings, HappensBefore& order, ShadowMemory& shadow,
                      const Access& access, AccessClass access_class, const Accessor& first);

// In the next two, one side of the race is a copy, a fill or the host. Only the timeline of streams
// can order those. Defined in transfer_races.cpp.

// Checks a warp's access against earlier transfers.
void check_against_ranges(Findings& findings, const Timeline& timeline, ShadowMemory& shadow,
                          const Access& access, const ThreadAccess& thread);

// Checks a transfer against earlier threads and transfers, and records it.
void check_and_record_range(Findings& findings, const Timeline& timeline,
                            const HappensBefore& order, ShadowMemory& shadow, const Region& region,
                            const RangeAccess& range);

}  // namespace warplab::sim
