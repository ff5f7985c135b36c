// Puts a race into words: the two accesses, and why nothing orders them.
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

// A copy, a fill, or the host's touch of managed memory.
struct RangeAccess {
  std::string_view name;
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

// What makes a race only a warning.
enum class BenignReason : uint8_t { kNone, kSameValue, kUnfenced };

void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& earlier,
                 const ThreadAccess& later, BenignReason reason);
void report_race(Findings& findings, const RacePlace& place, const ThreadAccess& thread,
                 const RangeAccess& range);
void report_race(Findings& findings, const RacePlace& place, const RangeAccess& earlier,
                 const RangeAccess& later);

}  // namespace warplab::sim
