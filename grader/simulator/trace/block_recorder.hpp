// Turns what the warps of one block do into steps.
#pragma once

#include "simulator/exec/observer.hpp"
#include "simulator/trace/catalogue.hpp"

namespace warplab::sim {

class BlockRecorder {
 public:
  BlockRecorder(TracedBlock& traced, Block& block, Catalogue& catalogue,
                uint64_t most_entries_per_lane);

  void add_instruction(const Step& step, const Instruction& instruction);
  // These three return the operation that they have recorded, or null.
  TracedOperation* add_access(const Access& access);
  TracedOperation* add_memory_fault(const MemoryFault& fault);
  TracedOperation* add_collective(const Warp& warp, const WarpCollective& collective);
  void add_barrier();
  void add_stop(const Warp& warp, const Path& path);

  TracedBlock& traced() const { return traced_; }
  uint64_t entries() const;  // steps and touches so far

 private:
  struct Writer {
    uint32_t thread = 0;
    uint32_t step = kNoStep;
  };

  bool has_room(const Warp& warp);
  void stop_recording(uint32_t warp);
  TracedStep& begin_step(const Warp& warp, TracedStep::Kind kind, Site site, Mask lanes);
  TracedStep& step_for(const Warp& warp, Site site, Mask lanes, bool reads);
  void track_last_writer(const Access& access, ThreadEffect& effect);

  TracedBlock& traced_;
  Block& block_;
  Catalogue& catalogue_;
  uint64_t most_entries_per_lane_;
  uint32_t phase_ = 0;
  std::vector<uint64_t> entries_;             // by warp
  std::vector<std::vector<Writer>> writers_;  // by shared region, then by byte
};

}  // namespace warplab::sim
