// Counts how often each thread has branched around each barrier or warp operation. Threads that
// meet properly have gone around it equally often; one that has done so more often has passed it
// by.
#pragma once

#include "simulator/checkers/checkers.hpp"

namespace warplab::sim {

struct SkipCounts {
  // By lane. A branch after which the thread only returns is not counted, but is remembered.
  std::array<uint64_t, kMaxLanes> counts = {};
  std::array<Site, kMaxLanes> last_branch;
};

class SkipCounter final : public Observer {
 public:
  void on_block_start(Block& block) override;
  void on_branch(const Step& step, const Instruction& branch, Mask taken) override;

  // How often the lanes of `warp` have skipped the site where `waiting`, of any warp, stands.
  SkipCounts around(const Path& waiting, const Warp& warp) const;

  bool any_around(const Path& waiting, const Warp& warp) const;

  // Whether any thread of the block has skipped one since this was last asked.
  bool take_dirty(const Block& block);

 private:
  struct Entry {
    const CallFrame* frame;
    const SkippedWaits* edge;
    Site branch;
    Mask lanes;
    uint64_t count;
  };

  void note(const Step& step, const Instruction& branch, const SkippedWaits& edge, Mask lanes);

  PerWarp<std::vector<Entry>> entries_;
  std::vector<bool> dirty_;
};

}  // namespace warplab::sim
