// Makes the finding for a race: the two accesses, and why nothing orders them.
#pragma once

#include "simulator/checkers/access_classes.hpp"
#include "simulator/checkers/findings.hpp"
#include "simulator/checkers/happens_before.hpp"

namespace warplab::sim {

struct ThreadAccess {
  const Launch& launch;
  AccessRecord record;
  AccessClass access_class;
};

// One side of a copy or a fill, or an access by the host to managed memory.
struct RangeAccess {
  std::string_view name;
  Transfer::Agent agent;
  HostCall call;
  uint32_t operation;
  uint64_t begin;
  uint64_t end;
  bool writes;
};

struct RacePlace {
  const Region& region;
  uint64_t offset;
};

// Whether a race does no harm on today's cards. Any other between the same accesses comes first.
constexpr bool is_benign(Cause cause) {
  return cause == Cause::kSameValueStored || cause == Cause::kFlagWithoutFence ||
         cause == Cause::kLookBeforeSwap;
}

// Pass kNone as `cause` to have it derived from the two accesses. `last_read` is the latest plain
// read of the element, or kNowhere.
void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& earlier,
                 const ThreadAccess& later, Cause cause, Site last_read);
void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& thread,
                 const RangeAccess& range);
void report_race(Findings& findings, const RacePlace& place, const RangeAccess& earlier,
                 const RangeAccess& later);

}  // namespace warplab::sim
