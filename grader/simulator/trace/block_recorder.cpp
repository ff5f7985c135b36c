#include "simulator/trace/block_recorder.hpp"

#include <algorithm>
#include <numeric>

namespace warplab::sim {

BlockRecorder::BlockRecorder(TracedBlock& traced, Block& block, Catalogue& catalogue,
                             uint64_t most_entries_per_lane)
    : traced_(traced),
      block_(block),
      catalogue_(catalogue),
      most_entries_per_lane_(most_entries_per_lane),
      entries_(block.warps.size()),
      writers_(block.shared.size()) {
  traced.warps.resize(block.warps.size());
  for (Warp& warp : block.warps) ++warp.watchers;
}

uint64_t BlockRecorder::entries() const {
  return std::accumulate(entries_.begin(), entries_.end(), uint64_t{0});
}

void BlockRecorder::stop_recording(uint32_t warp) {
  if (!std::exchange(traced_.warps[warp].cut_short, true)) --block_.warps[warp].watchers;
}

bool BlockRecorder::has_room(const Warp& warp) {
  if (entries_[warp.index] >= most_entries_per_lane_ * warp.width) stop_recording(warp.index);
  return !traced_.warps[warp.index].cut_short;
}

TracedStep& BlockRecorder::begin_step(const Warp& warp, TracedStep::Kind kind, Site site,
                                      Mask lanes) {
  ++entries_[warp.index];
  return traced_.warps[warp.index].steps.emplace_back(
      TracedStep{kind, catalogue_.place_of(site), phase_, lanes});
}

// Returns the warp's last step if this operation can be part of it, or else begins a new one.
TracedStep& BlockRecorder::step_for(const Warp& warp, Site site, Mask lanes, bool reads) {
  const auto ends_step = [&](const TracedOperation& earlier) {
    if (reads && earlier.action == TracedOperation::kWrite) return true;
    return earlier.site == site &&
           std::any_of(earlier.effects.begin(), earlier.effects.end(),
                       [&](const ThreadEffect& effect) {
                         return has_lane(lanes, static_cast<int>(effect.thread % warp.width));
                       });
  };
  std::vector<TracedStep>& steps = traced_.warps[warp.index].steps;
  if (steps.empty() || steps.back().kind != TracedStep::kWork ||
      steps.back().place != catalogue_.place_of(site) ||
      std::any_of(steps.back().operations.begin(), steps.back().operations.end(), ends_step)) {
    return begin_step(warp, TracedStep::kWork, site, lanes);
  }
  steps.back().lanes |= lanes;
  return steps.back();
}

// Moves and jumps are left out, since compilers assign them to source lines arbitrarily.
void BlockRecorder::add_instruction(const Step& step, const Instruction& instruction) {
  if (instruction.op != Op::kCompute || !has_room(step.warp)) return;
  const Site site = step.frame->site_of(instruction);
  if (catalogue_.has_line(catalogue_.place_of(site))) step_for(step.warp, site, step.mask, false);
}

void BlockRecorder::track_last_writer(const Access& access, ThreadEffect& effect) {
  std::vector<Writer>& writers = writers_[access.region.index];
  writers.resize(access.region.size);
  if (access.instruction.op != Op::kStore) {
    effect.from_thread = writers[effect.offset].thread;
    effect.from_step = writers[effect.offset].step;
  }
  if (access.instruction.op == Op::kLoad) return;
  const size_t step = traced_.warps[access.step.warp.index].steps.size() - 1;
  std::fill_n(&writers[effect.offset], access.instruction.type.bytes,
              Writer{effect.thread, static_cast<uint32_t>(step)});
}

TracedOperation* BlockRecorder::add_access(const Access& access) {
  const Warp& warp = access.step.warp;
  if (!has_room(warp)) {
    TracedWarp& own = traced_.warps[warp.index];
    if (!own.steps.empty() && own.steps.back().phase == phase_) ++own.later_accesses[access.site()];
    return nullptr;
  }
  TracedStep& step = step_for(warp, access.site(), access.mask, access.instruction.op == Op::kLoad);
  TracedOperation& operation =
      step.operations.emplace_back(catalogue_.operation_of(access, access.mask));
  if (access.region.space == Space::kGlobal) operation.sectors = Lines(access).sectors();
  if (access.region.space == Space::kShared) {
    operation.passes = bank_passes(access);
    for (ThreadEffect& effect : operation.effects) track_last_writer(access, effect);
  }
  entries_[warp.index] += operation.effects.size();
  return &operation;
}

TracedOperation* BlockRecorder::add_memory_fault(const MemoryFault& fault) {
  const Warp& warp = fault.step.warp;
  if (!has_room(warp)) return nullptr;
  const Site site = fault.step.frame->site_of(fault.instruction);
  TracedStep& step = step_for(warp, site, lane_bit(fault.lane), false);
  ++entries_[warp.index];
  return &step.operations.emplace_back(TracedOperation{.action = TracedOperation::kRefused,
                                                       .site = site,
                                                       .effects = {{warp.thread_of(fault.lane)}}});
}

TracedOperation* BlockRecorder::add_collective(const Warp& warp, const WarpCollective& collective) {
  const Instruction& instruction = *collective.instruction;
  // A tensor core's work is arithmetic, which is not drawn.
  if (!has_room(warp) || instruction.warp_operation() == WarpOperation::kMatrix) return nullptr;
  const Site site = collective.path_of(first_lane(collective.present)).site();
  const bool only_waits = instruction.warp_operation() == WarpOperation::kSync;
  TracedStep& step =
      begin_step(warp, only_waits ? TracedStep::kWarpBarrier : TracedStep::kCollective, site,
                 collective.present);
  step.absent = collective.named & warp.lanes & ~collective.present;
  if (only_waits) return nullptr;
  const bool shuffles = instruction.warp_operation() == WarpOperation::kShuffle;
  const ptx::Type mask_type{ptx::Type::kPredicate, static_cast<uint8_t>(warp.width / 8)};
  TracedOperation operation{
      .action = shuffles ? TracedOperation::kShuffle : TracedOperation::kVote,
      .type = instruction.type.kind == ptx::Type::kPredicate ? mask_type : instruction.type,
      .site = site};
  for (const int lane : LanesOf(collective.present)) {
    operation.effects.push_back(
        {.thread = warp.thread_of(lane),
         .bits = Row{collective.results[0].data()}[lane] & low_bits(8 * operation.type.bytes),
         .from_thread = warp.thread_of(shuffles ? collective.sources[lane] : lane)});
  }
  entries_[warp.index] += operation.effects.size();
  return &step.operations.emplace_back(std::move(operation));
}

// Once one warp's record has been cut short, recording stops for all at the next barrier. Otherwise
// the other warps would read values that have no recorded source.
void BlockRecorder::add_barrier() {
  const bool cut_short = std::any_of(traced_.warps.begin(), traced_.warps.end(),
                                     [](const TracedWarp& warp) { return warp.cut_short; });
  for (const Warp& warp : block_.warps) {
    if (cut_short && warp.live != 0) stop_recording(warp.index);
    if (warp.live == 0 || !has_room(warp)) continue;
    for (const Path& path : warp.paths)
      begin_step(warp, TracedStep::kBlockBarrier, path.site(), path.mask);
  }
  ++phase_;
}

void BlockRecorder::add_stop(const Warp& warp, const Path& path) {
  if (has_room(warp)) begin_step(warp, TracedStep::kStopped, path.site(), path.mask);
}

}  // namespace warplab::sim
