// Keeps the shadow memory of each region and the order of the threads up to date, and applies the
// race rules to each access.
#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {
namespace {

class RaceChecker final : public Observer {
 public:
  RaceChecker(Findings& findings, const Timeline& timeline, MemoryAccount& account,
              uint64_t largest_region)
      : findings_(findings),
        timeline_(timeline),
        account_(account),
        largest_region_(largest_region),
        order_(timeline, account) {}

  void on_launch(const Launch& launch) override {
    order_.start_launch(launch);
    overlaps_other_work_ = timeline_.oldest_concurrent() < launch.operation;
    shared_.clear();
  }

  void on_unchecked_blocks() override { order_.skip_blocks(); }

  void on_block_start(Block& block) override {
    order_.start_block(block);
    if (shared_.size() <= block.slot) shared_.resize(block.slot + 1);
    while (shared_[block.slot].size() < block.shared.size())
      shared_[block.slot].emplace_back(account_);
  }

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
      check_against_ranges(findings_, timeline_, shadow, access,
                           {*first.launch, first.record, access_class});
    }
    if (can_be_logged(access, access_class) &&
        shadow.try_to_log(access, access_class, first, timeline_))
      return;
    shadow.materialise(region, first.settled_below);
    check_and_record(findings_, order_, shadow, access, access_class, first);
    shadow.note_stamp(order_.stamp_now(*access.step.warp.block));
  }

  void on_transfer(const Transfer& transfer) override {
    for (const MemoryRange* side : {&transfer.from, &transfer.to}) {
      if (side->region == nullptr || side->region->size > largest_region_) continue;
      if (const uint32_t oldest = timeline_.oldest_concurrent(); oldest < transfer.operation)
        global_shadow(*side->region).materialise(*side->region, order_.first_stamp_from(oldest));
      check_and_record_range(findings_, timeline_, order_, global_shadow(*side->region),
                             *side->region,
                             {transfer.name, transfer.call, transfer.operation, side->offset,
                              side->offset + transfer.bytes, side == &transfer.to});
    }
  }

  void on_free(const Region& region) override { global_shadow(region) = ShadowMemory(account_); }

 private:
  bool can_race(const Region& region) const {
    return region.space == Space::kShared ||
           (region.space == Space::kGlobal && region.size <= largest_region_);
  }

  ShadowMemory& shadow_of(const Access& access) {
    const Region& region = access.region;
    return region.space == Space::kShared ? shared_[access.step.warp.block->slot][region.index]
                                          : global_shadow(region);
  }

  bool can_be_logged(const Access& access, AccessClass access_class) const {
    if (access_class == kRead || access_class == kFirstGuess) return true;
    return !order_.tracks_release_sequences() &&
           (is_plain_write(access_class) || (access_class == kAtomicWrite && !observes(access)));
  }

  ShadowMemory& global_shadow(const Region& region) {
    while (global_.size() <= region.index) global_.emplace_back(account_);
    return global_[region.index];
  }

  Findings& findings_;
  const Timeline& timeline_;
  MemoryAccount& account_;
  uint64_t largest_region_;
  HappensBefore order_;
  bool overlaps_other_work_ = false;
  std::vector<ShadowMemory> global_;
  std::vector<std::vector<ShadowMemory>> shared_;  // by slot, then by region
};

}  // namespace

void add_race_checker(Observers& observers, Findings& findings, const Timeline& timeline,
                      MemoryAccount& account, uint64_t largest_region) {
  observers.emplace<RaceChecker>(findings, timeline, account, largest_region);
}

}  // namespace warplab::sim
