// A simulated GPU, and the entry point of the simulator. It owns the memory and the streams, and
// runs launches with the checkers and the cost model attached.
#pragma once

#include <span>

#include "base/descriptor.hpp"
#include "runtime/protocol.hpp"
#include "simulator/checkers/findings.hpp"
#include "simulator/checkers/global_taints.hpp"
#include "simulator/cost/meter.hpp"
#include "simulator/cost/usage.hpp"
#include "simulator/device/block_sampler.hpp"
#include "simulator/device/coverage.hpp"
#include "simulator/device/launch_cache.hpp"
#include "simulator/exec/timeline.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {

struct Passages;
class Rereads;
struct Trace;

// Which blocks of a launch run under the checkers. The others still have their bounds checked.
enum class Checks : uint8_t {
  kAll,
  // A block of each path: see block_sampler.hpp. What the other blocks write counts as initialised,
  // and no race is reported that they might have ordered.
  kByPath,
  kNone,
  kTimeOnly,  // none, but a block of each path is timed
  // Likewise, but only a sample of the blocks runs at all. That gives a cost, but no results.
  kEstimate,
};

// How far a launch has got. It has ended when all its blocks are done.
struct Progress {
  std::string_view kernel;
  uint64_t launch;  // from 1
  uint64_t blocks_done;
  uint64_t blocks;
};

// A launch runs `checked` for its results, under the checkers that `checks` selects. With a
// profile, its cost is modelled too. That takes optimised code. If `checked` is not, give
// `optimised` as well: it runs first, every block of it is timed, and its stores are undone.
struct DeviceSetup {
  Program* checked = nullptr;
  Program* optimised = nullptr;
  DeviceSpec spec = {};
  const CardProfile* profile = nullptr;
  Checks checks = Checks::kAll;
  Severities severities = {};
  // How much of each launch is watched whatever its paths, if not all is. With 0, a block is
  // watched only if no earlier launch of its kernel had its path either.
  uint64_t sample_instructions = 100'000;
  bool lets_blocks_overtake = false;  // the last few of a sampled launch, if they poll
  size_t cores = 1;                   // for Checks::kNone
  const VectorUnit* vector_unit = vector_units().front();
  bool skips_kernels = false;  // to learn only the shapes of the launches
  bool counts_usage = false;
  bool keeps_workload = false;  // see Cost
  Schedule schedule = Schedule::kLockstep;
  uint64_t seed = 0;
  bool tries_other_orders = false;  // see other_orders.cpp
  bool caches_launches = false;     // only with Checks::kNone; see LaunchCache
  // The value that a shuffle reads from a lane that does not take part. Any use of it is a finding,
  // whatever the value.
  uint64_t absent_lane_value = kPoison;
  Limits limits = {};
  HostLocator locate = {};
  Trace* trace = nullptr;        // if given, the checked run is recorded in it
  Passages* passages = nullptr;  // if given, it is filled in, and only bounds are checked
  std::function<void(const Progress&)> on_progress = {};
  std::function<void(const DeviceMemory&)> on_skipped_launch = {};
};

// The same kernel in the checked and in the optimised program. One of the two may be null.
struct KernelPair {
  const Kernel* checked = nullptr;
  const Kernel* optimised = nullptr;
  uint64_t allowed_dynamic_shared = 0;

  const Kernel& either() const { return checked != nullptr ? *checked : *optimised; }
};

struct LaunchRequest {
  Dim3 grid;
  Dim3 block;
  uint64_t dynamic_shared_bytes = 0;
  uint32_t stream = Timeline::kDefaultStream;
  std::span<const std::byte> parameters;
  HostCall call = {};
  bool cooperative = false;
};

struct LaunchShape {
  std::string kernel;
  uint64_t blocks;
  uint64_t block_size;
  Dim3 grid;
  HostCall call;
  bool depends_on_order;  // this and the next are copied from Kernel
  bool blocks_may_wait;
};

// Its functions throw Stopped once a finding says why the run cannot go on, std::bad_alloc at the
// limit on memory, and ptx::Error for a function that cannot be decoded.
class Device {
 public:
  explicit Device(DeviceSetup setup);
  ~Device();

  std::optional<KernelPair> find_kernel(const std::string& symbol, uint32_t ordinal = 0) const;
  // Returns the file that host code maps to share a __managed__ variable, or -1 for any other
  // region.
  int file_behind(const Region& variable) const;
  std::optional<uint64_t> find_variable(const std::string& symbol, uint32_t ordinal) const;

  // Returns null if the device is full. If `region.bytes` is empty, the memory is allocated here
  // and starts out uninitialised.
  Region* allocate(Region region);
  void free(Region& region, const HostCall& call);
  // Puts a buffer of the harness where a freed one was, if it fits there.
  Region* allocate_in_place_of(Region& freed, Region region);
  uint64_t free_bytes() const { return setup_.limits.device_bytes - allocated_bytes_; }

  // Tells the observers of a copy or a fill. The caller moves the bytes.
  void announce(const Transfer& transfer, const protocol::Rows& rows = {});

  // Returns false if a card would refuse the launch.
  bool launch(const KernelPair& kernel, const LaunchRequest& request);

  // Sets the instruction budget for all work from now on, in warp instructions. Runtime calls are
  // charged to it too. It also restarts a random schedule, so that the schedule does not depend on
  // what ran before.
  void allow(uint64_t instructions) {
    allowance_ = instructions;
    first_operation_ = timeline_.operation_count();
  }
  // Charges the budget. Returns false if too little was left.
  bool spend(uint64_t instructions);

  const DeviceSetup& setup() const { return setup_; }
  DeviceMemory& memory() { return memory_; }
  Timeline& timeline() { return timeline_; }
  Findings& findings() { return findings_; }
  Usage take_usage() { return std::exchange(usage_, {}); }
  std::optional<Finding> take_reread();  // see Rereads
  const Coverage& coverage() const { return coverage_; }
  const std::vector<LaunchShape>& launches() const { return launches_; }
  CostMeter* meter() { return meter_.get(); }  // null unless costs are worked out
  Cost cost() const { return meter_ ? meter_->cost() : Cost{}; }
  double seconds_so_far() const;
  uint64_t instructions_so_far() const { return instructions_; }

  // What kernels have printed since this was last called.
  std::string take_output() { return std::exchange(output_, {}); }

 private:
  Program& either_program() const {
    return *(setup_.checked != nullptr ? setup_.checked : setup_.optimised);
  }
  void add_observers();
  void add_checkers(Observers& observers, Findings& findings, GlobalTaints& taints);
  uint64_t seed_for(const Launch& launch, uint64_t seed) const {
    return seed + (launch.operation - first_operation_);
  }
  std::vector<Finding> try_other_orders(const Launch& launch, Region& parameters);
  std::vector<Finding> try_order(Launch launch, Region& parameters, Schedule schedule,
                                 uint64_t seed, uint64_t& steps);
  void share_with_host(Region& variable);
  void load_variables(Program& program);
  void check(Launch launch, Region& parameters);
  void check_or_replay(const Launch& launch, Region& parameters);
  void measure(Launch launch, Region& parameters);
  template <typename Run>
  void execute(const Program& program, const Launch& launch, Region& parameters,
               const Observers& observers, std::string& output, Run run);

  DeviceSetup setup_;
  DeviceMemory memory_;
  std::map<uint32_t, Descriptor> variable_files_;  // by region
  Timeline timeline_;
  CallTree calls_;
  Findings findings_;
  MemoryAccount account_;
  GlobalTaints taints_{memory_};
  LaunchCache launch_cache_{memory_};
  Usage usage_;
  Coverage coverage_;
  Rereads* rereads_ = nullptr;
  Observers checked_;
  Observers unchecked_;
  Observers metered_;
  std::unique_ptr<CostMeter> meter_;
  std::unique_ptr<BlockSampler> sampler_;
  std::vector<LaunchShape> launches_;
  std::string output_;
  uint64_t allocated_bytes_ = 0;
  uint64_t allowance_ = UINT64_MAX;
  uint64_t instructions_ = 0;
  uint32_t next_serial_ = 1;
  size_t first_operation_ = 0;
  std::map<const Kernel*, uint64_t> trial_steps_;  // spent on other schedules, by kernel
};

}  // namespace warplab::sim
