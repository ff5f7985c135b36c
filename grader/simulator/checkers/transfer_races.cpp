// Races in which one side is a copy, a fill or an access by the host.
#include "simulator/checkers/race_rules.hpp"

namespace warplab::sim {
namespace {

void check_against_threads(Findings& findings, const Timeline& timeline, const HappensBefore& order,
                           const ShadowMemory& shadow, const Region& region,
                           const RangeAccess& range) {
  const uint32_t oldest = timeline.oldest_concurrent();
  for (uint8_t index = 0; index < kOverwritten; ++index) {
    const auto earlier = static_cast<AccessClass>(index);
    const AccessSet* set = shadow.find(earlier);
    if (set == nullptr || (!range.writes && !writes(earlier))) continue;
    if (order.launch_of({set->latest_epoch()}).operation < oldest) continue;
    const uint32_t shift = shadow.cell_shift();
    for (size_t cell = range.begin >> shift; cell <= (range.end - 1) >> shift; ++cell) {
      set->any_of(cell, [&](const AccessRecord& record) {
        const Launch& launch = order.launch_of(record);
        if (timeline.precedes_current(launch.operation)) return false;
        report_race(findings, {region, cell << shift}, {launch, record, earlier}, range);
        return true;
      });
    }
  }
}

}  // namespace

void check_against_ranges(Findings& findings, const Timeline& timeline, ShadowMemory& shadow,
                          const Access& access, const ThreadAccess& thread) {
  const uint32_t bytes = access.instruction.access_bytes();
  for (const RangeAccess& range : shadow.ranges()) {
    if (timeline.precedes_current(range.operation) ||
        (!range.writes && !writes(thread.access_class)))
      continue;
    for (const int lane : LanesOf(access.mask)) {
      const uint64_t offset = access.offset(lane);
      if (offset + bytes <= range.begin || offset >= range.end) continue;
      ThreadAccess own = thread;
      own.record.thread = static_cast<uint16_t>(access.step.warp.thread_of(lane));
      report_race(findings, {access.region, offset}, own, range);
    }
  }
}

void check_and_record_range(Findings& findings, const Timeline& timeline,
                            const HappensBefore& order, ShadowMemory& shadow, const Region& region,
                            const RangeAccess& range) {
  check_against_threads(findings, timeline, order, shadow, region, range);
  std::erase_if(shadow.ranges(), [&](const RangeAccess& earlier) {
    const bool overlaps = earlier.begin < range.end && range.begin < earlier.end;
    if (earlier.operation == range.operation) return false;
    if (!timeline.precedes_current(earlier.operation)) {
      if (overlaps && (earlier.writes || range.writes)) {
        report_race(findings, {region, std::max(earlier.begin, range.begin)}, earlier, range);
      }
      return false;
    }
    const bool superseded = range.begin <= earlier.begin && earlier.end <= range.end &&
                            (range.writes || !earlier.writes);
    return superseded || timeline.host_has_waited_for(earlier.operation);
  });
  shadow.ranges().push_back(range);
}

}  // namespace warplab::sim
