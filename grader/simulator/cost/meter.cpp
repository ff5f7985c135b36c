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

// A group in which no block could be timed is taken to be like the average of the others.
Sample weigh(std::map<uint64_t, PathGroup> groups) {
  double work = 0;
  double work_of_timed_groups = 0;
  for (const auto& [path, group] : groups) {
    work += group.work;
    work_of_timed_groups += group.timed_work > 0 ? group.work : 0;
  }
  Sample grid;
  for (auto& [path, group] : groups) {
    if (group.timed_work > 0)
      grid.add(std::move(group.timed), group.work / group.timed_work * work / work_of_timed_groups);
  }
  return grid;
}

// Adds the distinct sectors that the block loads and stores, `times` over.
void add_footprint(const LaunchRecording& launch, const BlockRecording& block, double times,
                   std::vector<BufferUse>& buffers) {
  std::vector<uint64_t> touched;  // whether it is stored, the buffer, the line, and the sectors
  for (const WarpRecording& warp : block.warps) {
    const Event* events = warp.events.data();
    for (const uint32_t number : warp.stretches) {
      const Stretch& stretch = launch.stretches[number];
      for (const MachineInstruction& instruction : stretch.code) {
        if (instruction.event < 0 || instruction.kind == InstructionClass::kAtomic) continue;
        const Event& event = events[instruction.event];
        const uint64_t kind =
            uint64_t{event.buffer} << 1 | (instruction.kind == InstructionClass::kStore ? 1 : 0);
        if (event.lines == 0) continue;
        const auto lines = std::span(warp.lines).subspan(event.first, event.lines);
        for (const LineAccess& line : lines) {
          touched.push_back((kind << 32 | line.line) << 4 |
                            (kind % 2 != 0 ? line.sectors : fetched_sectors(lines, line.sectors)));
        }
      }
      events += stretch.events;
    }
  }
  std::ranges::sort(touched);
  uint64_t previous = UINT64_MAX;
  for (const uint64_t next : touched) {
    const uint64_t known = previous >> 4 == next >> 4 ? previous & 0xf : 0;
    BufferUse& buffer = buffers[next >> 37];
    const bool is_stored = (next >> 36 & 1) != 0;
    (is_stored ? buffer.lines_stored : buffer.lines_loaded) += known == 0 ? times : 0;
    (is_stored ? buffer.bytes_stored : buffer.bytes_loaded) +=
        times * kSectorBytes * std::popcount(next & 0xf & ~known);
    previous = next | known;
  }
}

}  // namespace

struct CostMeter::State final : Recorder {
  State(const CardProfile& card, const CallTree& tree, bool takes_samples)
      : Recorder(tree, takes_samples, card.registers_per_multiprocessor),
        calls(tree),
        model(card) {}

  void on_launch(const Launch& launch) override {
    Recorder::on_launch(launch);
    groups.clear();
    ungrouped = {};
  }

  void add_transfer(const Transfer& transfer) {
    if (transfer.agent != Transfer::kStream && transfer.agent != Transfer::kDefaultStream) return;
    const auto bytes = static_cast<double>(transfer.bytes);
    TransferRecording recording{bytes, false, {}};
    for (const bool is_target : {false, true}) {
      const Region* region = is_target ? transfer.to.region : transfer.from.region;
      if (region == nullptr || region->origin == Region::kPinned) {
        recording.crosses_to_host |= is_target || !transfer.is_fill;
        continue;
      }
      recording.buffers.push_back({region->index, static_cast<double>(region->size),
                                   is_target ? 0 : bytes, is_target ? bytes : 0});
      if (region->origin == Region::kHarness) cost.bytes_moved += bytes;
    }
    model.add(recording);
    keep(std::move(recording));
  }

  template <typename AnyRecording>
  void keep(AnyRecording recording) {
    cost.modelled_seconds = model.seconds();
    if (workload) workload->recordings.emplace_back(std::move(recording));
  }

  void add_wait(const WaitRecording& wait) {
    model.add(wait);
    keep(wait);
  }

  const CallTree& calls;
  CardModel model;
  std::map<uint64_t, PathGroup> groups;  // of the launch that is running
  Sample ungrouped;
  std::shared_ptr<Workload> workload;
  Cost cost;
};

CostMeter::CostMeter(const CardProfile& profile, const CallTree& calls, bool takes_samples)
    : state_(std::make_unique<State>(profile, calls, takes_samples)) {}

CostMeter::~CostMeter() = default;

void CostMeter::keep_workload() {
  state_->cost.workload = state_->workload = std::make_shared<Workload>();
}

void CostMeter::add_to(Observers& observers) { observers.add(*state_); }

void CostMeter::add_transfer(const Transfer& transfer) { state_->add_transfer(transfer); }

void CostMeter::add_wait() { state_->add_wait({}); }

// Freeing costs time only if it returns a page to the driver. Small allocations share a page, which
// only the last of them gives back. An allocation itself takes place while the card is busy with
// earlier work.
void CostMeter::add_free(const Region& region, const DeviceMemory& memory) {
  constexpr uint64_t kPageBytes = 2 << 20;
  const auto keeps_page = [&](const std::unique_ptr<Region>& other) {
    return other.get() != &region && other->origin >= Region::kHarness && !other->freed &&
           other->size != 0 && other->size < kPageBytes;
  };
  state_->add_wait(
      {region.size >= kPageBytes || std::ranges::none_of(memory.regions(), keeps_page)});
}

const Cost& CostMeter::cost() const { return state_->cost; }

void CostMeter::count_block(uint64_t path, uint64_t work) {
  state_->groups[path].work += static_cast<double>(work);
}

void CostMeter::count_timed_block(uint64_t path, uint64_t work, double stands_for) {
  PathGroup& group = state_->groups[path];
  group.work += stands_for * static_cast<double>(work);
  group.timed_work += static_cast<double>(work);
  group.timed.add(state_->take_sample(), 1);
}

void CostMeter::count_timed_blocks(double stands_for) {
  state_->ungrouped.add(state_->take_sample(), stands_for);
}

void CostMeter::finish_launch(const Launch& launch) {
  State& state = *state_;
  Sample grid = weigh(std::exchange(state.groups, {}));
  grid.add(std::exchange(state.ungrouped, {}), 1);
  Tally total;
  std::map<SourceLine, Tally> lines;
  for (const auto& [site, tally] : grid.sites) {
    total.add(tally, 1);
    if (tally.warp_instructions > 0) lines[state.calls.line_of(site)].add(tally, 1);
  }

  LaunchRecording recording = state.take_launch();
  recording.blocks = launch.grid.count();
  recording.threads = launch.block.count();
  recording.shared_bytes = launch.shared_bytes();
  recording.instructions_of_a_block = grid.instructions / static_cast<double>(recording.blocks);
  recording.prints = total.prints;
  if (total.prints > 0) {
    recording.line_that_prints = std::ranges::max_element(lines, {}, [](const auto& line) {
                                   return line.second.prints;
                                 })->first;
  }
  recording.samples = std::move(grid.kept);
  double kept = 0;
  for (const BlockRecording& block : recording.samples)
    kept += block.blocks * block.instructions * block.whole;
  for (const BlockRecording& block : recording.samples) {
    add_footprint(recording, block,
                  block.blocks * block.whole * grid.instructions / std::max(kept, 1.0),
                  recording.buffers);
  }

  LaunchCost& cost = state.cost.launches.emplace_back(LaunchCost{state.model.add(recording),
                                                                 launch.kernel->function->name,
                                                                 total.counters(),
                                                                 {},
                                                                 total.bytes_moved});
  cost.counters["launches"] = 1;
  for (const auto& [line, tally] : lines) cost.lines[line] = tally.counters();
  state.cost.bytes_moved += total.bytes_moved;
  state.keep(std::move(recording));
}

}  // namespace warplab::sim
