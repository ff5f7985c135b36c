#include "simulator/cost/usage.hpp"

#include "simulator/exec/per_warp.hpp"

namespace warplab::sim {
namespace {

class UsageCounter final : public Observer {
 public:
  explicit UsageCounter(Usage& usage) : usage_(usage) {}

  void on_transfer(const Transfer& transfer) override {
    const Region* from = transfer.from.region;
    const Region* to = transfer.to.region;
    if (from != nullptr && (to == nullptr || to->host_can_access()))
      usage_.bytes_to_host.value += transfer.bytes;
  }

  void on_launch(const Launch& /*launch*/) override { atomics_ = shuffles_ = 0; }

  void on_block_start(Block& block) override {
    for (WarpCounts& counts : warps_.start(block)) counts = {};
    blocks_.resize(std::max<size_t>(blocks_.size(), block.slot + 1));
    blocks_[block.slot] = {};
  }

  void on_access(const Access& access) override {
    const Space space = access.region.space;
    if (space != Space::kShared && space != Space::kGlobal) return;
    const Op op = access.instruction.op;
    if (op == Op::kLoad) return count_loads(access);

    const auto lanes = static_cast<uint64_t>(std::popcount(access.mask));
    BlockCounts& block = blocks_[access.step.warp.block->slot];
    if (op == Op::kAtomic) usage_.atomics.note(atomics_ += lanes, access.site());
    if (op == Op::kAtomic && space == Space::kGlobal)
      usage_.global_atomics_per_block.note(block.global_atomics += lanes, access.site());
    if (space == Space::kShared && !std::exchange(warps_[access.step.warp].has_stored, true)) {
      usage_.warp_steps_per_block.note(++block.warp_steps, access.site());
    }
    if (access.region.host_can_access()) {
      usage_.bytes_to_host.note(
          usage_.bytes_to_host.value + lanes * access.instruction.access_bytes(), access.site());
    }
  }

  void on_barrier(const Block& block) override {
    for (const Warp& warp : block.warps) count_barrier(warp);
  }

  void on_release(const Release& release) override {
    for (const int warp : LanesOf(release.is_of_whole_block ? 0 : release.warps))
      count_barrier(release.block.warps[warp]);
  }

  void on_collective(Warp& warp, const WarpCollective& collective) override {
    if (collective.instruction->warp_operation() == WarpOperation::kSync)
      warps_[warp].has_stored = false;
    else
      usage_.shuffles.note(shuffles_ += std::popcount(collective.present),
                           collective.path_of(first_lane(collective.present)).site());
  }

 private:
  struct WarpCounts {
    std::array<uint32_t, kMaxLanes> loads = {};
    uint64_t barriers = 0;
    bool has_stored = false;
  };

  struct BlockCounts {
    uint64_t global_atomics = 0;
    uint64_t warp_steps = 0;
  };

  void count_barrier(const Warp& warp) {
    warps_[warp].has_stored = false;
    if (!warp.paths.empty())
      usage_.block_barriers_per_thread.note(++warps_[warp].barriers, warp.paths[0].site());
  }

  // A vector counts as all its values, so that vector loads cannot get round the rule.
  void count_loads(const Access& access) {
    uint32_t* loads = warps_[access.step.warp].loads.data();
    const uint32_t values = access.instruction.access_bytes() / access.instruction.type.bytes;
    uint32_t most = 0;
    for (const int lane : LanesOf(access.mask)) most = std::max(most, loads[lane] += values);
    // The very last load is often not in the loop that made most of them; one at a power of two is.
    if (most > usage_.loads_per_thread.value) {
      const bool is_typical =
          std::has_single_bit(most / values) || usage_.loads_per_thread.site == kNowhere;
      usage_.loads_per_thread = {most, is_typical ? access.site() : usage_.loads_per_thread.site};
    }
  }

  Usage& usage_;
  uint64_t atomics_ = 0;
  uint64_t shuffles_ = 0;
  PerWarp<WarpCounts> warps_;
  std::vector<BlockCounts> blocks_;
};

}  // namespace

void add_usage_counter(Observers& observers, Usage& usage) {
  observers.emplace<UsageCounter>(usage);
}

}  // namespace warplab::sim
