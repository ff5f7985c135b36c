#include "simulator/trace/tracer.hpp"

#include <algorithm>

#include "simulator/trace/block_recorder.hpp"
#include "simulator/trace/fault_recorder.hpp"
#include "simulator/trace/highlights.hpp"
#include "simulator/trace/provenance.hpp"

namespace warplab::sim {
namespace {

// By default the first launches are kept, and of each its first two blocks and its last. Other
// launches and blocks are recorded speculatively, and are kept only if they have a fault.
constexpr uint64_t kDefaultLaunches = 12;
constexpr size_t kMostLaunches = 16;
constexpr uint64_t kMostSpeculativeLaunches = 1000;
constexpr size_t kMostBlocksInLaunch = 6;
constexpr uint64_t kMostEntriesKept = 250'000;
constexpr uint64_t kMostSpeculativeEntries = 40'000'000;
constexpr uint64_t kMostGroups = 16;
constexpr size_t kMostFootprints = 16 * kMostGroups;
constexpr size_t kMostFaults = 100;

bool has_fault(const TracedLaunch& launch) {
  return std::any_of(launch.blocks.begin(), launch.blocks.end(),
                     [](const auto& entry) { return !entry.second.highlights.empty(); });
}

class Tracer final : public Observer {
 public:
  Tracer(Trace& trace, const Findings& findings, const Timeline& timeline)
      : trace_(trace), findings_(findings), timeline_(timeline), catalogue_(trace, findings) {
    trace.warp_size = findings.warp_size();
    if (trace.tracks_provenance) provenance_.emplace(trace.provenance);
    for (const auto& [fault, cited_steps] : trace.followed)
      followers_.try_emplace(fault, cited_steps, catalogue_, trace.warp_size);
  }

  void on_launch(const Launch& launch) override {
    recorders_.clear();
    if (provenance_) provenance_->add_launch();
    blocks_to_end_ = launch.grid.count();
    const uint64_t number = ++trace_.launch_count;
    recording_ = is_launch_kept(number) ||
                 (trace_.launches.size() < kMostLaunches && number <= kMostSpeculativeLaunches);
    trace_.launches.push_back(
        {.number = number,
         .kernel = launch.kernel->function->name,
         .sites = findings_.lines_of(launch.call),
         .grid = launch.grid,
         .block = launch.block,
         .follows_previous =
             launches_.empty() || timeline_.precedes_current(launches_.back().operation),
         .blocks_per_group = (launch.grid.count() + kMostGroups - 1) / kMostGroups});
    launches_.push_back(launch);
    for (auto& [fault, follower] : followers_) follower.add_launch(launch);
  }

  void on_block_start(Block& block) override {
    if (provenance_) provenance_->start_block(block);
    if (!recording_) return;
    // One place is left free for the last block.
    const bool speculates = entries_discarded_ < kMostSpeculativeEntries &&
                            entries_kept_ < 2 * kMostEntriesKept &&
                            current().blocks.size() + 1 < kMostBlocksInLaunch;
    if (!is_block_kept(block.index) && !speculates) return;
    recorders_.try_emplace(block.slot, current().blocks[block.index], block, catalogue_,
                           trace_.most_entries_per_lane);
  }

  void on_block_end(const Block& block) override {
    take_new_faults();
    const BlockRecorder* recorder = recorder_of(block);
    if (provenance_)
      provenance_->end_block(block, recorder != nullptr ? &recorder->traced() : nullptr);
    if (recorder != nullptr) {
      const bool kept = is_block_kept(block.index) || !recorder->traced().highlights.empty();
      (kept ? entries_kept_ : entries_discarded_) += recorder->entries();
      recorders_.erase(block.slot);
      if (!kept) current().blocks.erase(block.index);
    }
    if (--blocks_to_end_ == 0 && !is_launch_kept(current().number) && !has_fault(current())) {
      trace_.launches.pop_back();
      launches_.pop_back();
    }
  }

  void on_instruction(const Step& step, const Instruction& instruction) override {
    if (BlockRecorder* recorder = recorder_of(*step.warp.block))
      recorder->add_instruction(step, instruction);
    if (provenance_) provenance_->add_instruction(step, instruction);
    take_new_faults();
  }

  void on_access(const Access& access) override {
    const Space space = access.region.space;
    const bool is_private = space == Space::kLocal || space == Space::kParameter;
    BlockRecorder* recorder = is_private ? nullptr : recorder_of(*access.step.warp.block);
    if (recording_ && !is_private && space != Space::kShared) extend_footprint(access);
    TracedOperation* operation = recorder != nullptr ? recorder->add_access(access) : nullptr;
    if (provenance_) provenance_->add_access(access, operation);
    if (is_private) return;
    for (auto& [fault, follower] : followers_)
      follower.add_access(access, fault < findings_.cited_steps_by_fault().size());
    take_new_faults();
  }

  void on_transfer(const Transfer& transfer) override {
    if (provenance_) provenance_->add_transfer(transfer);
    take_new_faults();
  }

  void on_memory_fault(const MemoryFault& fault) override {
    BlockRecorder* recorder = recorder_of(*fault.step.warp.block);
    TracedOperation* operation = recorder != nullptr ? recorder->add_memory_fault(fault) : nullptr;
    if (provenance_) provenance_->add_memory_fault(fault, operation);
    take_new_faults();
  }

  void on_fence(const Step& step, const Instruction& fence) override {
    follow(fence.ordering.scope == Scope::kBlock ? FaultStep::kBlockFence : FaultStep::kFence,
           step.warp, step.mask, step.frame->site_of(fence));
  }

  void on_collective(Warp& warp, const WarpCollective& collective) override {
    BlockRecorder* recorder = recorder_of(*warp.block);
    TracedOperation* operation =
        recorder != nullptr ? recorder->add_collective(warp, collective) : nullptr;
    if (provenance_) provenance_->add_collective(warp, collective, operation);
    take_new_faults();
    if (collective.instruction->warp_operation() != WarpOperation::kSync) return;
    for (const Path& path : collective.paths)
      follow(FaultStep::kWarpBarrier, warp, path.mask & collective.present, path.site());
  }

  void on_barrier(const Block& block) override {
    if (BlockRecorder* recorder = recorder_of(block)) recorder->add_barrier();
    take_new_faults();
    for (const Warp& warp : block.warps) {
      for (const Path& path : warp.paths)
        follow(FaultStep::kBlockBarrier, warp, path.mask, path.site());
    }
  }

  void on_deadlock(std::span<Block* const> resident, uint64_t /*not_started*/) override {
    for (const Block* block : resident) {
      for (const Warp& warp : block->warps) {
        for (const Path& path : warp.paths) add_stop(warp, path);
      }
    }
    take_new_faults();
  }

  void on_stop(const Warp& warp, const Path& path, const Stop& /*stop*/) override {
    add_stop(warp, path);
    take_new_faults();
  }

 private:
  void follow(FaultStep::Kind kind, const Warp& warp, Mask lanes, Site site) {
    for (auto& [fault, follower] : followers_) follower.add_sync(kind, warp, lanes, site);
  }

  void add_stop(const Warp& warp, const Path& path) {
    if (BlockRecorder* recorder = recorder_of(*warp.block)) recorder->add_stop(warp, path);
  }

  TracedLaunch& current() const { return trace_.launches.back(); }

  bool is_launch_kept(uint64_t launch) const {
    return launch <= kDefaultLaunches || launch == trace_.wanted_launch;
  }

  bool is_block_kept(uint64_t block) const {
    const TracedLaunch& launch = current();
    if (launch.number == trace_.wanted_launch.value_or(1) &&
        block == trace_.wanted_block.value_or(0)) {
      return true;
    }
    return is_launch_kept(launch.number) && entries_kept_ < kMostEntriesKept &&
           (block < 2 || block + 1 == launch.grid_size());
  }

  BlockRecorder* recorder_of(const Block& block) {
    const auto found = recorders_.find(block.slot);
    return found == recorders_.end() ? nullptr : &found->second;
  }

  void extend_footprint(const Access& access) {
    std::vector<Footprint>& footprints = current().footprints;
    const Instruction& instruction = access.instruction;
    const Footprint fresh{access.step.warp.block->index / current().blocks_per_group,
                          catalogue_.buffer_of(access), instruction.op != Op::kLoad};
    const auto known =
        std::find_if(footprints.rbegin(), footprints.rend(), [&](const Footprint& footprint) {
          return footprint.group == fresh.group && footprint.buffer == fresh.buffer &&
                 footprint.writes == fresh.writes;
        });
    if (known == footprints.rend() && footprints.size() == kMostFootprints) return;
    Footprint& footprint = known == footprints.rend() ? footprints.emplace_back(fresh) : *known;
    footprint.atomic |= instruction.op == Op::kAtomic;
    footprint.element_bytes = std::min<uint32_t>(footprint.element_bytes, instruction.type.bytes);
    for (const int lane : LanesOf(access.mask)) {
      footprint.begin = std::min(footprint.begin, access.offset(lane));
      footprint.end = std::max(footprint.end, access.offset(lane) + instruction.access_bytes());
      footprint.bytes += instruction.access_bytes();
    }
  }

  void take_new_faults() {
    const std::vector<CitedSteps>& cited_steps_by_fault = findings_.cited_steps_by_fault();
    while (trace_.faults.size() < std::min(cited_steps_by_fault.size(), kMostFaults)) {
      const CitedSteps& cited_steps = cited_steps_by_fault[trace_.faults.size()];
      auto follower = followers_.extract(trace_.faults.size());
      trace_.faults.push_back({.cited_steps = cited_steps});
      if (follower) follower.mapped().finish(trace_.faults.back());
      for (const CitedStep& step : cited_steps) add_side(cited_steps, step);
    }
  }

  // A block that was not recorded still gets an entry, which has only its faulty steps.
  void add_side(const CitedSteps& cited_steps, const CitedStep& step) {
    for (size_t i = 0; i < launches_.size(); ++i) {
      const uint32_t ordinal = step.block_serial - launches_[i].first_serial;
      if (ordinal >= launches_[i].grid.count()) continue;
      TracedLaunch& launch = trace_.launches[i];
      const uint64_t index = launches_[i].order.block_at(ordinal);
      TracedBlock& block = launch.blocks[index];
      block.warps.resize((launch.block_size() - 1) / trace_.warp_size + 1, {.cut_short = true});
      std::optional<Highlight> highlight =
          highlight_for(cited_steps, step, block, catalogue_, trace_.warp_size);
      if (!highlight) continue;
      highlight->fault = static_cast<uint32_t>(trace_.faults.size() - 1);
      block.highlights.push_back(*highlight);
      trace_.faults.back().sides.push_back({launch.number, index, highlight->thread});
    }
  }

  Trace& trace_;
  const Findings& findings_;
  const Timeline& timeline_;
  Catalogue catalogue_;
  std::vector<Launch> launches_;  // parallel to Trace::launches
  bool recording_ = false;
  uint64_t blocks_to_end_ = 0;
  std::map<uint32_t, BlockRecorder> recorders_;  // by slot
  std::map<uint32_t, FaultRecorder> followers_;  // by fault, until it has happened
  std::optional<ProvenanceTracker> provenance_;
  uint64_t entries_kept_ = 0;
  uint64_t entries_discarded_ = 0;
};

}  // namespace

void add_tracer(Observers& observers, Trace& trace, const Findings& findings,
                const Timeline& timeline) {
  observers.emplace<Tracer>(trace, findings, timeline);
}

}  // namespace warplab::sim
