#include "simulator/trace/passages.hpp"

#include <unordered_map>

#include "simulator/exec/observers.hpp"

namespace warplab::sim {
namespace {

class PassageCounter final : public Observer {
 public:
  PassageCounter(Passages& passages, const CallTree& calls) : passages_(passages), calls_(calls) {}

  void on_block_start(Block& block) override { blocks_[block.slot].assign(block.warps.size(), {}); }

  void on_block_end(const Block& block) override {
    std::vector<WarpState>& warps = blocks_[block.slot];
    for (auto& [line, place] : passages_.places) {
      for (WarpState& warp : warps)
        place.by_whole_blocks &= warp.counts[&place] == warps.front().counts[&place];
    }
  }

  void on_fence(const Step& step, const Instruction& fence) override {
    Passage& place = passages_.places[line_of(step.frame->site_of(fence))];
    WarpState& warp = state_of(step.warp);
    place.count += std::popcount(step.mask);
    place.by_whole_warps &= step.mask == step.warp.live;
    place.by_whole_blocks &= place.by_whole_warps;
    place.follows_access |= warp.has_access_since_barrier;
    if (warp.last_access) place.distance = std::min(place.distance, warp.distance++);
    ++warp.counts[&place];
    warp.since_access.insert(&place);
    warp.since_barrier.insert(&place);
  }

  void on_access(const Access& access) override {
    if (access.region.space != Space::kShared && access.region.space != Space::kGlobal) return;
    const SourceLine& line = line_of(access.site());
    const RaceAccess now{line.line, !passages_.racing_lines.contains(line)};
    if (now.is_flag && !(passages_.follows_flags && access.instruction.is_strong())) return;
    WarpState& warp = state_of(access.step.warp);
    for (Passage* place : std::exchange(warp.since_barrier, {})) place->precedes_access = true;
    for (Passage* place : std::exchange(warp.since_access, {})) {
      if (!place->between && warp.last_access) place->between = {*warp.last_access, now};
    }
    warp.last_access = now;
    warp.distance = 0;
    warp.has_access_since_barrier = true;
  }

  void on_barrier(const Block& block) override {
    for (WarpState& warp : blocks_[block.slot]) {
      warp.since_barrier.clear();
      warp.has_access_since_barrier = false;
    }
  }

 private:
  struct WarpState {
    std::map<Passage*, uint64_t> counts;
    std::set<Passage*> since_access;
    std::set<Passage*> since_barrier;  // and since the last access
    std::optional<RaceAccess> last_access;
    uint64_t distance = 0;
    bool has_access_since_barrier = false;
  };

  WarpState& state_of(const Warp& warp) { return blocks_[warp.block->slot][warp.index]; }

  const SourceLine& line_of(Site site) {
    const auto [known, is_new] = lines_.try_emplace(site);
    if (is_new) known->second = calls_.line_of(site);
    return known->second;
  }

  Passages& passages_;
  const CallTree& calls_;
  std::map<uint32_t, std::vector<WarpState>> blocks_;  // by slot
  std::unordered_map<Site, SourceLine> lines_;
};

}  // namespace

void add_passage_counter(Observers& observers, Passages& passages, const CallTree& calls) {
  observers.emplace<PassageCounter>(passages, calls);
}

}  // namespace warplab::sim
