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

// Thrown out of the scheduler, with an estimate for all of a block that is too long to wait for.
struct BlockCutShort {
  Sample whole_block;
};

class Recorder : public Observer {
 public:
  explicit Recorder(const CardProfile& profile) : profile_(profile), caches_(profile) {}

  // From now on, a block that is still running after this many instructions may be cut short.
  void set_instruction_budget(uint64_t instructions) { instruction_budget_ = instructions; }

  // What has been recorded since the last call.
  Sample take();

  const AtomicQueues& atomic_queues() const { return atomic_queues_; }

  void on_launch(const Launch& launch) override;
  void on_block_start(Block& block) override;
  void on_block_end(const Block& block) override;
  void on_instruction(const Step& step, const Instruction& instruction) override;
  void on_access(const Access& access) override;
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
    double bytes_loaded = 0;
    bool has_missed_l2 = false;  // since the last barrier
    uint32_t unrolled_trips = 0;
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
  void cut_short_if_steady(const Block& block);

  const CardProfile& profile_;
  Occupancy occupancy_;
  Caches caches_;
  AtomicQueues atomic_queues_;
  PerWarp<WarpRecord> warps_;
  std::vector<SiteRecord> sites_;
  std::vector<Site> visited_;
  Sample sample_;
  double access_start_ = 0;  // of the instruction whose on_access comes next
  uint64_t instruction_budget_ = UINT64_MAX;
  uint64_t block_instructions_ = 0;
};

}  // namespace warplab::sim
