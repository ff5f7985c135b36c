#include "quiz/conflicts.hpp"

namespace warplab::quiz {
namespace {

using AccessesByWord = std::map<std::pair<uint32_t, uint64_t>, std::vector<SharedAccess>>;

bool add_accesses(AccessesByWord& accesses, const BlockRun& block, uint32_t warp, int removed) {
  constexpr uint64_t kWordBytes = 4;
  const sim::Trace& trace = *block.trace;
  const sim::Mask all = sim::low_bits(
      static_cast<int>(std::min(block.width(), block.threads() - warp * block.width())));
  SharedAccess access;
  for (const sim::TracedStep& step : block.traced->warps[warp].steps) {
    access.line = &trace.places[step.place];
    const bool is_block_barrier = step.kind == sim::TracedStep::kBlockBarrier;
    if (is_block_barrier || step.kind == sim::TracedStep::kWarpBarrier) {
      if (step.lanes != all) return false;
      if (*access.line != SourceLine{"kernel.cu", removed})
        ++(is_block_barrier ? access.block_barriers : access.warp_barriers);
    }
    for (const sim::TracedOperation& operation : step.operations) {
      if (operation.action > sim::TracedOperation::kAtomic ||
          !trace.buffers[operation.buffer].shared)
        continue;
      for (const sim::ThreadEffect& effect : operation.effects) {
        if (effect.address_reads == sim::kUnknown) return false;
        access.thread = effect.thread;
        access.turn = {&operation, &effect};
        for (uint64_t at = 0; at < operation.type.bytes; at += kWordBytes)
          accesses[{operation.buffer, (effect.offset + at) / kWordBytes}].push_back(access);
      }
    }
  }
  return true;
}

bool collide(const SharedAccess& write, const SharedAccess& other, uint32_t width) {
  const auto overlaps = [](const Turn& a, const Turn& b) {
    return a.effect->offset < b.effect->offset + b.operation->type.bytes;
  };
  const bool are_atomic = write.turn.operation->action == sim::TracedOperation::kAtomic &&
                          other.turn.operation->action == sim::TracedOperation::kAtomic;
  return write.thread != other.thread && write.block_barriers == other.block_barriers &&
         !are_atomic &&
         (write.thread / width != other.thread / width ||
          write.warp_barriers == other.warp_barriers) &&
         overlaps(write.turn, other.turn) && overlaps(other.turn, write.turn);
}

}  // namespace

std::optional<std::vector<Conflict>> conflicts_in(const BlockRun& block, int removed) {
  constexpr size_t kMostConflicts = 300'000;
  if (!block.is_known()) return std::nullopt;
  AccessesByWord accesses;
  for (uint32_t warp = 0; warp < block.traced->warps.size(); ++warp) {
    if (!add_accesses(accesses, block, warp, removed)) return std::nullopt;
  }
  std::vector<Conflict> conflicts;
  for (const auto& [word, all] : accesses) {
    for (const SharedAccess& write : all) {
      if (write.turn.operation->action == sim::TracedOperation::kRead) continue;
      for (const SharedAccess& other : all) {
        if (collide(write, other, block.width())) conflicts.push_back({write, other});
      }
      if (conflicts.size() > kMostConflicts) return std::nullopt;
    }
  }
  return conflicts;
}

}  // namespace warplab::quiz
