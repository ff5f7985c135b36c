#include "simulator/checkers/rereads.hpp"

#include <fmt/core.h>

namespace warplab::sim {

void Rereads::on_access(const Access& access) {
  const Instruction& instruction = access.instruction;
  if (first_ || !instruction.is_strong() || instruction.op == Op::kStore ||
      instruction.access_bytes() != sizeof(int32_t) || access.region.space != Space::kGlobal ||
      !access.step.frame->uses_of(instruction).used)
    return;
  const Warp& warp = access.step.warp;
  for (const int lane : LanesOf(access.mask)) {
    const uint64_t offset = access.offset(lane);
    const Read now{access.region.address + offset, access.site(),
                   read_at<int32_t>(access.region.bytes.data() + offset)};
    const Read last = std::exchange(last_reads_[warp.block->slot][warp.thread_of(lane)], now);
    // A flag starts as zero, and a thread that reads that is meant to look again.
    if (last.address != now.address || last.value == now.value || last.value == 0) continue;
    const SourceLine earlier = findings().calls().line_of(last.site);
    const SourceLine later = findings().calls().line_of(now.site);
    if (earlier == later) continue;
    first_ = Finding{
        .sites = {earlier, later},
        .facts = {
            {"reread",
             fmt::format(
                 "{} of {} reads {} as {} on line {}, and then as {} on line {}",
                 thread_at(warp, lane), block_name(*warp.block->launch, warp.block->index),
                 findings().element_of(warp.block->launch, access.region, offset, sizeof(int32_t)),
                 last.value, earlier.line, now.value, later.line)}}};
    return;
  }
}

}  // namespace warplab::sim
