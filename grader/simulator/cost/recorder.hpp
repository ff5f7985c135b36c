// Watches the blocks that are simulated, and tallies what each site does and costs.
#pragma once

#include "simulator/cost/atomic_queues.hpp"
#include "simulator/cost/caches.hpp"
#include "simulator/cost/issue_costs.hpp"
#include "simulator/cost/sample.hpp"
#include "simulator/cost/scoreboard.hpp"
#include "simulator/cost/vector_accesses.hpp"
#include "simulator/exec/per_warp.hpp"

namespace warplab::sim {

class Recorder : public Observer {
 public:
  explicit Recorder(const CardProfile& profile) : profile_(profile), caches_(profile) {}

  // From now on, it records only the start of a long block, and only a few of the blocks that run
  // together. The rest is taken to cost as much for each instruction.
  void record_only_samples() { takes_samples_ = true; }

  // What the blocks have done since the last call.
  Sample take();

  const AtomicQueues& atomic_queues() const { return atomic_queues_; }

  void on_launch(const Launch& launch) override;
  void on_block_start(Block& block) override;
  void on_block_end(const Block& block) override;
  void on_instruction(const Step& step, const Instruction& instruction) override;
  void on_access(const Access& access) override;
  bool on_gang_access(const Access& /*access*/) override { return true; }  // of unrecorded warps
  void on_fence(const Step& step, const Instruction& fence) override;
  void on_release(const Release& release) override;
  void on_barrier(const Block& block) override;

 private:
  struct SiteRecord {
    Tally tally;
    IssueCost cost;
    bool is_costed = false;
    bool is_visited = false;
  };

  struct WarpRecord {
    Scoreboard scoreboard;
    VectorAccesses vectors;
    double last_poll = 0;  // the cycle; 0 for none
    double last_publication = 0;
    double slots = 0;
    double global_accesses = 0;
    float cache_clock = 0;
    uint64_t instructions = 0;
    bool has_missed_l2 = false;  // since the last barrier
    uint32_t unrolled_trips = 0;
  };

  struct BlockRecord {
    enum State : uint8_t { kRecorded, kCutShort, kLeftOut };
    State state = kRecorded;
    uint64_t instructions = 0;  // that were recorded
  };

  // Of one access: the cycles until its result, and those for which it takes the load/store unit.
  struct AccessTime {
    double latency;
    double busy;
  };

  SiteRecord& visit(const CallFrame& frame, Site site);
  AccessTime access_global(const Access& access, Tally& tally);
  AccessTime access_shared(const Access& access, Tally& tally) const;
  bool merge_into_vector(const Access& access, const AccessTime& time, Tally& tally);
  double queue_global_atomic(const Access& access, const Lines& lines);
  void follow_polls(const Access& access, double start);
  double latest_issue(const Block& block) const;
  bool is_recording(const Block& block) const {
    return blocks_[block.slot].state == BlockRecord::kRecorded;
  }

  const CardProfile& profile_;
  Occupancy occupancy_;
  Caches caches_;
  AtomicQueues atomic_queues_;
  PerWarp<WarpRecord> warps_;
  std::vector<SiteRecord> sites_;
  std::vector<Site> visited_;
  Sample sample_;
  double access_start_ = 0;  // of the instruction whose on_access comes next
  bool takes_samples_ = false;
  std::vector<BlockRecord> blocks_;  // by slot

  // Since the last `take`.
  uint64_t blocks_started_ = 0;
  double recorded_instructions_ = 0;
  double instructions_of_timed_blocks_ = 0;  // those whose latency is in the sample
  double all_instructions_ = 0;
};

}  // namespace warplab::sim
