#include "simulator/cost/meter.hpp"

#include <utility>

#include "simulator/cost/model.hpp"
#include "simulator/cost/recorder.hpp"

namespace warplab::sim {

// The blocks of a launch that took the same path.
struct PathGroup {
  double work = 0;
  double timed_work = 0;
  Sample timed;
};

namespace {

bool draws_tickets_in_a_loop(const Kernel& kernel) {
  return std::ranges::any_of(kernel.function->code, [](const Instruction& any) {
    return any.op == Op::kAtomic && any.uses.decides_loop && !any.swaps;
  });
}

// A group in which no block could be timed is taken to be like the average of the others.
Sample weigh(const std::map<uint64_t, PathGroup>& groups) {
  double work = 0;
  double work_of_timed_groups = 0;
  for (const auto& [path, group] : groups) {
    work += group.work;
    work_of_timed_groups += group.timed_work > 0 ? group.work : 0;
  }
  Sample grid;
  for (const auto& [path, group] : groups) {
    if (group.timed_work > 0)
      grid.add(group.timed, group.work / group.timed_work * work / work_of_timed_groups);
  }
  return grid;
}

}  // namespace

struct CostMeter::State final : Recorder {
  State(const CardProfile& card, const CallTree& tree)
      : Recorder(card), profile(card), calls(tree) {}

  void on_launch(const Launch& launch) override {
    Recorder::on_launch(launch);
    groups.clear();
    ungrouped = {};
    poll_width = 0;
  }

  Sample take_timed() {
    Sample sample = take();
    if (sample.poll_width > 0) poll_width = sample.poll_width;
    return sample;
  }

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
  std::map<uint64_t, PathGroup> groups;  // of the launch that is running
  Sample ungrouped;
  double poll_width = 0;  // the addresses that a warp polls at once, in the latest block that polls
  Cost cost;
  bool is_busy = false;  // since the host last waited
};

CostMeter::CostMeter(const CardProfile& profile, const CallTree& calls, bool takes_samples)
    : state_(std::make_unique<State>(profile, calls)) {
  if (takes_samples) state_->record_only_samples();
}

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

void CostMeter::count_block(uint64_t path, uint64_t work) {
  state_->groups[path].work += static_cast<double>(work);
}

void CostMeter::count_timed_block(uint64_t path, uint64_t work, double stands_for) {
  PathGroup& group = state_->groups[path];
  group.work += stands_for * static_cast<double>(work);
  group.timed_work += static_cast<double>(work);
  group.timed.add(state_->take_timed(), 1);
}

void CostMeter::count_timed_blocks(double stands_for) {
  state_->ungrouped.add(state_->take_timed(), stands_for);
}

void CostMeter::finish_launch(const Launch& launch) {
  State& state = *state_;
  Sample grid = weigh(state.groups);
  grid.add(state.ungrouped, 1);
  grid.poll_width = state.poll_width;
  // Here the first block has drawn every ticket. On a card the blocks share them, and end together.
  if (draws_tickets_in_a_loop(*launch.kernel) &&
      launch.grid.count() <= launch.resident_blocks(state.profile))
    grid.longest_block_cycles = grid.block_cycles / static_cast<double>(launch.grid.count());
  state.cost.launches.push_back(
      model_launch(launch, grid, state.atomic_queues(), state.calls, state.profile));
  state.cost.bytes_moved += state.cost.launches.back().bytes_moved;
  state.spend(state.cost.launches.back().modelled_seconds);
}

}  // namespace warplab::sim
