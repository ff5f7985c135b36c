#include "simulator/checkers/unset_origins.hpp"

#include <fmt/core.h>

#include <warplab/random.hpp>
#include "finding/sections.hpp"

namespace warplab::sim {
namespace {

// Past this many, the origins of a site are no longer told apart by their element.
constexpr size_t kMostDetailed = 1 << 14;

}  // namespace

template <typename Make>
uint32_t UnsetOrigins::intern(Origin::Source source, Site site, uint64_t detail, Make make) {
  if (origins_.size() >= kMostDetailed) detail = UINT64_MAX;
  const uint64_t key = scramble(scramble(detail) + uint64_t{site} * 4 + source);
  const auto [entry, added] = index_.try_emplace(key, origins_.size());
  if (added) make(origins_.emplace_back(Origin{source, site}));
  return entry->second;
}

Taint UnsetOrigins::read_at(Site site, Taint taint) {
  if (taint.bits != 0 && taint.origin == 0)
    taint.origin = intern(Origin::kVariable, site, 0, [](Origin&) {});
  return taint;
}

uint32_t UnsetOrigins::memory(const Access& access, uint64_t offset) {
  const Region& region = access.region;
  if (region.space == Space::kLocal) return read_at(access.site(), {1}).origin;
  return intern(Origin::kMemory, access.site(), region.address + offset, [&](Origin& origin) {
    origin.region = {.space = region.space,
                     .index = region.index,
                     .size = region.size,
                     .name = region.name,
                     .origin = region.origin,
                     .allocated_at = region.allocated_at};
    origin.offset = offset;
  });
}

Taint UnsetOrigins::absent_lane(const Warp& warp, const WarpCollective& collective, int lane) {
  const int source = collective.sources[lane];
  const uint32_t origin =
      intern(Origin::kAbsentLane, collective.path_of(lane).site(), source, [&](Origin& made) {
        made.lane = source;
        made.absence = !has_lane(warp.lanes, source)         ? "lies past the end of the block"
                       : !has_lane(collective.named, source) ? "is not in the mask"
                                                             : "does not take part";
      });
  return {UINT64_MAX, origin, true};
}

// Returns the words for the value, and fills in the rest.
std::string UnsetOrigins::describe(const Origin& origin, Finding& finding) const {
  finding.see = sections::kUnset;
  if (origin.source == Origin::kAbsentLane) {
    finding.explanation =
        "A shuffle from a lane that does not make the call yields garbage. Let every lane take "
        "part, "
        "the idle ones with a neutral value, or leave that result unused.";
    finding.see = sections::kMasks;
    return fmt::format("a value shuffled from lane {}, which {},", origin.lane, origin.absence);
  }
  if (origin.source == Origin::kVariable) {
    finding.explanation =
        "A local variable holds garbage until it is assigned, on every path that leads to its use.";
    return "a local variable that was never given a value";
  }
  finding.explanation =
      origin.region.space == Space::kShared
          ? "Shared memory starts as garbage. Threads with no input of their own must still "
            "store a neutral value, such as 0 for a sum."
          : "Device memory starts as garbage: set it, with a memset or a copy, before a "
            "kernel reads it or adds to it.";
  const uint32_t bytes = findings_.calls().instruction_at(origin.site).type.bytes;
  return findings_.element_of(origin.region, static_cast<int64_t>(origin.offset), bytes) +
         ", which was never set,";
}

template <typename DescribeUse>
void UnsetOrigins::report(const Launch& launch, const Warp& warp, int lane, Site site,
                          const Taint& taint, DescribeUse use) {
  const Origin& origin = origins_[taint.origin];
  const Kind kind = origin.source == Origin::kAbsentLane ? Kind::kWarpMask : Kind::kUninitialized;
  const size_t known = findings_.size();
  findings_.report(kind, Severity::kError, {origin.site, site}, [&](Finding& finding) {
    finding.message = fmt::format("{} uses {} {}", thread_name(launch, warp.thread_of(lane)),
                                  describe(origin, finding), use());
    finding.where = findings_.in_block(launch, warp.block->index);
    findings_.cite(finding, origin.site);
    findings_.cite(finding, site);
    if (origin.region.is_allocation()) findings_.cite(finding, origin.region.allocated_at);
  });
  if (findings_.size() != known && origin.source == Origin::kMemory)
    findings_.unless_raced(findings_.name_of(origin.region));
}

void UnsetOrigins::report_use(const Launch& launch, const Warp& warp, int lane, Site site,
                              const Taint& taint, const char* use) {
  report(launch, warp, lane, site, taint, [&] { return use; });
}

void UnsetOrigins::report_stored(const Launch& launch, const Access& access, int lane,
                                 const Taint& taint) {
  report(launch, access.step.warp, lane, access.site(), taint, [&] {
    const auto offset = static_cast<int64_t>(access.offset(lane));
    const Origin& origin = origins_[taint.origin];
    const bool in_place =
        origin.region.space == Space::kGlobal && origin.source == Origin::kMemory &&
        origin.region.index == access.region.index && origin.offset == access.offset(lane);
    if (in_place) return std::string("and stores the result back");
    return "in what it stores to " +
           findings_.element_of(access.region, offset, access.instruction.type.bytes);
  });
}

}  // namespace warplab::sim
