// Runs a launch that is too large to watch whole. A watched block runs under the checkers, and is
// timed. The others run at full speed, and the watched ones stand for those that took the same
// path.
//
// Some blocks are chosen beforehand: the first, the last and a few scattered ones. Any other block
// runs unwatched at first. If its path turns out to be new, or heavier than any before, its stores
// are undone and it runs again, watched. Blocks that wait for each other are always watched.
#pragma once

#include "simulator/cost/meter.hpp"
#include "simulator/device/footprints.hpp"
#include "simulator/device/path_signatures.hpp"
#include "simulator/exec/scheduler.hpp"

namespace warplab::sim {

class BlockSampler final : public Observer {
 public:
  struct Setup {
    Observers& watched;  // the sampler adds itself to these
    const Observers& unwatched;
    Footprints& footprints;
    CostMeter* meter;
    uint64_t sample_instructions;  // see DeviceSetup
    bool lets_blocks_overtake;     // likewise
    bool skips_unwatched;          // the results are then wrong
  };

  explicit BlockSampler(const Setup& setup);

  // Throws Stopped.
  void run(Machine& machine, Scheduler& scheduler);

  void on_block_end(const Block& block) override;

 private:
  std::vector<uint64_t> choose_blocks(const Machine& machine, uint64_t instructions_each) const;
  void run_up_to(Machine& machine, Scheduler& scheduler, uint64_t end);
  void try_unwatched(Machine& machine, Scheduler& scheduler);
  uint64_t watch(Machine& machine, Scheduler& scheduler, uint64_t blocks, double stands_for = 1);

  Setup setup_;
  std::map<const Kernel*, KnownPaths> known_;
  int64_t credit_;  // in instructions, for paths that are only slightly new

  // Of the launch that is running.
  std::vector<PathSignature> just_watched_;
  bool has_unwatched_ = false;
};

}  // namespace warplab::sim
