#include "simulator/cost/meter.hpp"

#include <utility>

#include "simulator/cost/model.hpp"
#include "simulator/cost/recorder.hpp"

namespace warplab::sim {
namespace {

// How much of a launch is simulated. All are counts, so a sample is the same on any machine.
struct Budget {
  uint64_t whole_launch_limit;  // a launch of no more instructions than this runs whole
  uint64_t most_blocks;         // of a larger launch
  uint64_t fewest_blocks;
  uint64_t cutoff;  // instructions after which one block is enough, even unfinished
};

Budget budget_of(Sampling sampling) {
  if (sampling == Sampling::kQuick) return {100'000, 48, 8, 2'000'000};
  return {2'000'000, 1024, 64, 16'000'000};
}

// Blocks that are all resident may wait for any other, as at a barrier across the grid.
bool needs_all_blocks(const Launch& launch, const DeviceSpec& spec) {
  return launch.kernel->waits_on_memory && launch.grid.count() <= launch.resident_blocks(spec);
}

bool draws_tickets_in_a_loop(const Kernel& kernel) {
  return std::ranges::any_of(kernel.function->code, [](const Instruction& any) {
    return any.op == Op::kAtomic && any.uses.decides_loop && !any.swaps;
  });
}

// The first and the last block are often unlike the rest, so each stands only for itself.
Sample sample_grid(const Machine& machine, Scheduler& scheduler, Recorder& recorder,
                   const Budget& budget) {
  const uint64_t total = machine.launch.grid.count();
  const uint64_t ends = machine.launch.order.ends_first ? 2 : 0;
  Sample grid;
  Sample rest;
  uint64_t done = 0;
  const auto wants_more = [&] {
    if (done <= ends) return true;
    if (machine.instructions >= budget.cutoff) return false;
    const bool all_would_fit = machine.instructions / done < budget.whole_launch_limit / total;
    return all_would_fit || done < budget.fewest_blocks ||
           (done < budget.most_blocks && machine.instructions < budget.whole_launch_limit);
  };

  recorder.set_instruction_budget(budget.cutoff);
  try {
    for (; done < total && wants_more(); ++done) {
      scheduler.run(1);
      (done < ends ? grid : rest).add(recorder.take(), 1);
    }
  } catch (const BlockCutShort& cut) {
    grid.add(rest, 1);
    grid.add(cut.whole_block, static_cast<double>(total - done));
    return grid;
  }
  grid.add(rest, static_cast<double>(total - ends) / static_cast<double>(done - ends));
  return grid;
}

}  // namespace

struct CostMeter::State final : Recorder {
  State(const CardProfile& card, const CallTree& tree, Sampling how)
      : Recorder(card), profile(card), calls(tree), sampling(how) {}

  void on_transfer(const Transfer& transfer) override {
    if (transfer.agent != Transfer::kStream && transfer.agent != Transfer::kDefaultStream) return;
    spend(transfer_seconds(transfer, profile));
    for (const Region* region : {transfer.from.region, transfer.to.region}) {
      if (region != nullptr && region->origin == Region::kHarness)
        cost.bytes_moved += static_cast<double>(transfer.bytes);
    }
  }

  void spend(double seconds) {
    if (cost.modelled_seconds == 0) cost.modelled_seconds = profile.call_seconds;
    cost.modelled_seconds += seconds;
    is_busy = true;
  }

  const CardProfile& profile;
  const CallTree& calls;
  Sampling sampling;
  Cost cost;
  bool is_busy = false;  // since the host last waited
};

CostMeter::CostMeter(const CardProfile& profile, const CallTree& calls, Sampling sampling)
    : state_(std::make_unique<State>(profile, calls, sampling)) {}

CostMeter::~CostMeter() = default;

void CostMeter::add_to(Observers& observers) { observers.add(*state_); }

void CostMeter::add_wait() {
  if (std::exchange(state_->is_busy, false))
    state_->cost.modelled_seconds += state_->profile.wait_seconds;
}

// Freeing costs time only if it returns a page to the driver. Small allocations share a page, which
// only the last of them gives back. An allocation itself takes place while the card is busy with
// earlier work.
void CostMeter::add_free(const Region& region, const DeviceMemory& memory) {
  constexpr uint64_t kPageBytes = 2 << 20;
  const auto keeps_page = [&](const std::unique_ptr<Region>& other) {
    return other.get() != &region && other->origin >= Region::kHarness && !other->freed &&
           other->size != 0 && other->size < kPageBytes;
  };
  add_wait();
  if (region.size >= kPageBytes || std::ranges::none_of(memory.regions(), keeps_page))
    state_->cost.modelled_seconds += state_->profile.free_seconds;
}

const Cost& CostMeter::cost() const { return state_->cost; }

// Blocks that wait on memory wait for earlier ones, so their sample is the start of the grid.
BlockOrder CostMeter::order_for(const Launch& launch) const {
  const uint64_t blocks = launch.grid.count();
  if (state_->sampling == Sampling::kWhole || launch.kernel->waits_on_memory || blocks < 4)
    return {blocks};
  BlockOrder order = BlockOrder::scattered(blocks - 2, blocks / 3);
  order.ends_first = true;
  return order;
}

void CostMeter::run(Machine& machine, Scheduler& scheduler) {
  State& state = *state_;
  const Launch& launch = machine.launch;
  Sample grid;
  if (state.sampling == Sampling::kWhole || needs_all_blocks(launch, state.profile)) {
    state.set_instruction_budget(UINT64_MAX);
    scheduler.run(launch.grid.count());
    grid = state.take();
    // Here the first block has drawn every ticket. On a card the blocks share them, and end
    // together.
    if (draws_tickets_in_a_loop(*launch.kernel))
      grid.longest_block_cycles = grid.block_cycles / static_cast<double>(launch.grid.count());
  } else {
    // A line printed by one block in fifty can decide the time.
    const Sampling sampling = launch.kernel->features.prints ? Sampling::kThorough : state.sampling;
    grid = sample_grid(machine, scheduler, state, budget_of(sampling));
  }
  state.cost.launches.push_back(
      model_launch(launch, grid, state.atomic_queues(), state.calls, state.profile));
  state.cost.bytes_moved += state.cost.launches.back().bytes_moved;
  state.spend(state.cost.launches.back().modelled_seconds);
}

}  // namespace warplab::sim
