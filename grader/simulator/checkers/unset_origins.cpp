#include "simulator/checkers/unset_origins.hpp"

#include <warplab/random.hpp>

#include "simulator/checkers/access_classes.hpp"
#include "simulator/exec/machine.hpp"

namespace warplab::sim {
namespace {

// Past this many, the origins of a site are no longer told apart by their element.
constexpr size_t kMostDetailed = 1 << 14;

}  // namespace

template <typename Make>
uint32_t UnsetOrigins::intern(Origin::Source source, Site site, uint64_t detail, Make make) {
  if (origins_.size() >= kMostDetailed) detail = UINT64_MAX;
  const uint64_t key = scramble(scramble(detail) + uint64_t{site} * 4 + source);
  if (latest_.second != 0 && latest_.first == key) return latest_.second;
  const auto [entry, added] = index_.try_emplace(key, origins_.size());
  if (added) make(origins_.emplace_back(Origin{source, site}));
  latest_ = *entry;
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
                     .address = region.address,
                     .size = region.size,
                     .name = region.name,
                     .origin = region.origin,
                     .allocated_at = region.allocated_at,
                     .type = region.type};
    origin.offset = offset;
    origin.is_polled = polls(class_of(access));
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

// The "subject" fact merges all the uses of one variable or array into one finding.
void UnsetOrigins::describe(Finding& finding, const Origin& origin, const Launch& launch) const {
  if (origin.source != Origin::kMemory) {
    finding.cause =
        origin.source == Origin::kVariable ? Cause::kUnsetVariable : Cause::kValueFromAbsentLane;
    finding.facts["subject"] = name_of(findings_.calls().line_of(origin.site));
    if (origin.source == Origin::kAbsentLane)
      finding.facts.insert({{"lane", std::to_string(origin.lane)}, {"absence", origin.absence}});
    return;
  }
  const uint32_t bytes = findings_.calls().instruction_at(origin.site).type.bytes;
  finding.cause = origin.region.space == Space::kShared ? Cause::kUnsetShared : Cause::kUnsetGlobal;
  finding.facts["subject"] =
      findings_.name_of(origin.region) + " in " + launch.kernel->function->name;
  finding.facts["element"] = findings_.element_of(&launch, origin.region, origin.offset, bytes);
  if (findings_.calls().instruction_at(origin.site).is_strong()) finding.facts["is_flag"] = "";
}

template <typename DescribeUse>
void UnsetOrigins::report(const Step& step, int lane, Site site, const Taint& taint,
                          DescribeUse use) {
  const Launch& launch = step.machine.launch;
  const Warp& warp = step.warp;
  const Origin& origin = origins_[taint.origin];
  const Kind kind = origin.source == Origin::kAbsentLane ? Kind::kWarpMask : Kind::kUninitialized;
  const size_t known = findings_.size();
  findings_.report(kind, {origin.site, site}, [&](Finding& finding) {
    finding.facts = use();
    finding.facts["thread"] = thread_name(launch, warp.thread_of(lane));
    describe(finding, origin, launch);
    finding.where = findings_.in_block(launch, warp.block->index);
    findings_.cite(finding, origin.site);
    findings_.cite_step(finding, {warp.block->serial, warp.thread_of(lane), origin.site,
                                  origin.region.address, origin.offset, true});
    findings_.cite(finding, site, warp, lane);
    if (origin.region.is_allocation()) findings_.cite(finding, origin.region.allocated_at);
  });
  // A race can explain why a read came before its write, but a polling read is meant to come first.
  if (findings_.size() != known && origin.source == Origin::kMemory && !origin.is_polled)
    findings_.drop_last_if_raced(origin.region);
}

void UnsetOrigins::report_use(const Step& step, const Instruction& instruction, int lane,
                              const Taint& taint, UnsetUse use) {
  report(step, lane, step.frame->site_of(instruction), taint, [&]() -> Facts {
    if (use == UnsetUse::kInAddress) return {{"use", "in an address"}, {"in_address", ""}};
    return {{"use",
             use == UnsetUse::kAsMask ? "as the mask of a warp operation" : "to decide a branch"}};
  });
}

void UnsetOrigins::report_stored(const Access& access, int lane, const Taint& taint) {
  const Launch& launch = access.step.machine.launch;
  report(access.step, lane, access.site(), taint, [&]() -> Facts {
    const uint64_t offset = access.offset(lane);
    const Origin& origin = origins_[taint.origin];
    if (origin.region.address + origin.offset == access.region.address + offset)
      return {{"use", "and stores the result back"}};
    return {{"use", "in what it stores to " + findings_.element_of(&launch, access.region, offset,
                                                                   access.instruction.type.bytes)}};
  });
}

}  // namespace warplab::sim
