// Keeps the shadow memory of each region and the order of the threads up to date, and applies the
// race rules to each access.
#include "simulator/checkers/async_copies.hpp"
#include "simulator/checkers/checkers.hpp"

namespace warplab::sim {
namespace {

class RaceChecker final : public Checker {
 public:
  RaceChecker(Findings& findings, const Timeline& timeline, MemoryAccount& account,
              uint64_t largest_region)
      : Checker(findings),
        timeline_(timeline),
        account_(account),
        largest_region_(largest_region),
        order_(timeline, account) {}

  void on_launch(const Launch& launch) override {
    order_.start_launch(launch);
    overlaps_other_work_ = timeline_.oldest_concurrent() < launch.operation;
    shared_.clear();
    copies_.clear();
  }

  void on_unchecked_blocks() override { order_.skip_blocks(); }

  void on_block_start(Block& block) override {
    order_.start_block(block);
    if (shared_.size() <= block.slot) shared_.resize(block.slot + 1);
    while (shared_[block.slot].size() < block.shared.size())
      shared_[block.slot].emplace_back(account_);
  }

  void on_block_end(const Block& block) override {
    if (auto copies = copies_.extract(block.slot)) copies.mapped().finish_all();
  }

  void on_signal(const Step& step, const Instruction& effect) override {
    copies_of(*step.warp.block).signal(step, effect);
  }

  void on_arrival(const Arrival& arrival) override {
    const std::optional<Site> earlier = order_.arrive(arrival);
    if (!earlier) return;
    const Warp& warp = arrival.warp;
    const Site site = warp.paths[0].site();
    findings().report(Kind::kBarrierDivergence, Severity::kError, {site, *earlier},
                      [&](Finding& finding) {
                        finding.cause = Cause::kBarrierReusedTooSoon;
                        finding.facts = {{"thread", thread_at(warp, first_lane(warp.live))},
                                         {"barrier", std::to_string(arrival.number)},
                                         {"subject", std::to_string(arrival.number)}};
                        finding.where = where(*warp.block);
                        findings().cite(finding, site, warp, first_lane(warp.live));
                        findings().cite(finding, *earlier);
                      });
  }

  void on_release(const Release& release) override { order_.release(release); }

  void on_barrier(const Block& block) override { order_.pass_barrier(block); }

  void on_collective(Warp& warp, const WarpCollective& collective) override {
    if (collective.instruction->warp_operation() != WarpOperation::kSync) return;
    const Mask exited = warp.lanes & ~warp.live;
    order_.sync_lanes(warp, collective.present | (collective.named & exited));
  }

  void on_fence(const Step& step, const Instruction& fence) override {
    order_.fence(step.warp, step.mask, fence.ordering);
  }

  bool on_gang_access(const Access& access) override {
    if (!can_race(access.region)) return true;
    const AccessClass access_class = class_of(access);
    return !overlaps_other_work_ && can_be_logged(access, access_class) &&
           shadow_of(access).try_to_log(access, access_class, order_.accessor_of(access),
                                        timeline_);
  }

  void on_access(const Access& access) override {
    const Region& region = access.region;
    if (!can_race(region)) return;
    ShadowMemory& shadow = shadow_of(access);
    const Accessor first = order_.accessor_of(access);
    const AccessClass access_class = class_of(access);
    if (overlaps_other_work_) {
      check_against_ranges(findings(), timeline_, shadow, access,
                           {*first.launch, first.record, access_class});
    }
    if (can_be_logged(access, access_class) &&
        shadow.try_to_log(access, access_class, first, timeline_))
      return;
    shadow.materialise(region, first.settled_below);
    check_and_record(findings(), order_, shadow, access, access_class, first);
    shadow.note_stamp(order_.stamp_now(*access.step.warp.block));
    if (access.instruction.is_async_copy) copies_of(*access.step.warp.block).start(access);
  }

  void on_transfer(const Transfer& transfer) override {
    for (const MemoryRange* side : {&transfer.from, &transfer.to}) {
      if (side->region == nullptr || side->region->size > largest_region_) continue;
      if (const uint32_t oldest = timeline_.oldest_concurrent(); oldest < transfer.operation)
        global_shadow(*side->region).materialise(*side->region, order_.first_stamp_from(oldest));
      check_and_record_range(findings(), timeline_, order_, global_shadow(*side->region),
                             *side->region,
                             {transfer.name, transfer.agent, transfer.call, transfer.operation,
                              side->offset, side->offset + transfer.bytes, side == &transfer.to});
    }
  }

  void on_free(const Region& region) override { global_shadow(region) = ShadowMemory(account_); }

 private:
  bool can_race(const Region& region) const {
    return region.space == Space::kShared ||
           (region.space == Space::kGlobal && region.size <= largest_region_);
  }

  ShadowMemory& shadow_of(const Block& block, const Region& region) {
    return region.space == Space::kShared ? shared_[block.slot][region.index]
                                          : global_shadow(region);
  }
  ShadowMemory& shadow_of(const Access& access) {
    return shadow_of(*access.step.warp.block, access.region);
  }

  AsyncCopies& copies_of(const Block& block) {
    const auto shadow = [this, &block](const Region& region) -> ShadowMemory& {
      return shadow_of(block, region);
    };
    return copies_.try_emplace(block.slot, block, order_, account_, shadow).first->second;
  }

  bool can_be_logged(const Access& access, AccessClass access_class) {
    if (access.instruction.is_async_copy ||
        (!copies_.empty() && shadow_of(access).in_flight().may_conflict(writes(access_class))))
      return false;
    if (is_plain_read(access_class)) return true;
    return !order_.tracks_release_sequences() &&
           (is_plain_write(access_class) || (access_class == kAtomicWrite && !observes(access)));
  }

  ShadowMemory& global_shadow(const Region& region) {
    while (global_.size() <= region.index) global_.emplace_back(account_);
    return global_[region.index];
  }

  const Timeline& timeline_;
  MemoryAccount& account_;
  uint64_t largest_region_;
  HappensBefore order_;
  bool overlaps_other_work_ = false;
  std::vector<ShadowMemory> global_;
  std::vector<std::vector<ShadowMemory>> shared_;  // by slot, then by region
  std::map<uint32_t, AsyncCopies> copies_;         // by slot
};

}  // namespace

void add_race_checker(Observers& observers, Findings& findings, const Timeline& timeline,
                      MemoryAccount& account, uint64_t largest_region) {
  observers.emplace<RaceChecker>(findings, timeline, account, largest_region);
}

}  // namespace warplab::sim
