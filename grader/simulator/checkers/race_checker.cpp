// Keeps the shadow memory of each region and the order of the threads up to date, and applies the
// race rules to each access.
#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/shadow_memory.hpp"

namespace warplab::sim {
namespace {

class RaceChecker final : public Observer {
 public:
  RaceChecker(Findings& findings, const Timeline& timeline, MemoryAccount& account)
      : findings_(findings), timeline_(timeline), account_(account), order_(timeline, account) {}

  void on_launch(const Launch& launch) override {
    order_.start_launch(launch);
    overlaps_other_work_ = timeline_.oldest_concurrent() < launch.operation;
    shared_.clear();
  }

  void on_block_start(Block& block) override {
    order_.start_block(block);
    if (shared_.size() <= block.slot) shared_.emplace_back(block.shared.size());
  }

  void on_barrier(const Block& block) override { order_.pass_barrier(block); }

  void on_collective(Warp& warp, const WarpCollective& collective) override {
    if (collective.instruction->warp_operation != WarpOperation::kSync) return;
    const Mask exited = warp.lanes & ~warp.live;
    order_.sync_lanes(warp, collective.present | (collective.named & exited));
  }

  void on_fence(const Step& step, const Instruction& fence) override {
    order_.fence(step.warp, step.mask, fence.ordering);
  }

  void on_access(const Access& access) override {
    const Region& region = access.region;
    if (region.space != Space::kShared && region.space != Space::kGlobal) return;
    ShadowMemory& shadow = region.space == Space::kShared
                               ? shared_[access.step.warp.block->slot][region.index]
                               : global_shadow(region);
    const Warp& warp = access.step.warp;
    const AccessRecord record{order_.stamp_now(*warp.block), access.site(),
                              static_cast<uint16_t>(warp.thread_of(0))};
    if (overlaps_other_work_) {
      check_against_ranges(findings_, timeline_, shadow, access,
                           {access.step.machine.launch, record, class_of(access)});
    }
    if (region.space == Space::kGlobal) {
      if (shadow.note_sweep(access, record)) return;
      shadow.materialise(region, account_);
    }
    check_and_record(findings_, order_, account_, shadow, access);
  }

  void on_transfer(const Transfer& transfer) override {
    for (const MemoryRange* side : {&transfer.from, &transfer.to}) {
      if (side->region == nullptr) continue;
      if (side == &transfer.to && timeline_.oldest_concurrent() < transfer.operation) {
        global_shadow(*side->region).materialise(*side->region, account_);
      }
      check_and_record_range(findings_, timeline_, order_, global_shadow(*side->region),
                             *side->region,
                             {transfer.name, transfer.call, transfer.operation, side->offset,
                              side->offset + transfer.bytes, side == &transfer.to});
    }
  }

  void on_free(const Region& region) override { global_shadow(region) = {}; }

 private:
  ShadowMemory& global_shadow(const Region& region) {
    if (global_.size() <= region.index) global_.resize(region.index + 1);
    return global_[region.index];
  }

  Findings& findings_;
  const Timeline& timeline_;
  MemoryAccount& account_;
  HappensBefore order_;
  bool overlaps_other_work_ = false;
  std::vector<ShadowMemory> global_;
  std::vector<std::vector<ShadowMemory>> shared_;  // by slot, then by region
};

}  // namespace

std::unique_ptr<Observer> make_race_checker(Findings& findings, const Timeline& timeline,
                                            MemoryAccount& account) {
  return std::make_unique<RaceChecker>(findings, timeline, account);
}

}  // namespace warplab::sim
