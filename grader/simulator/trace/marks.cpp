#include "simulator/trace/marks.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Whether the touch is the wanted access, whichever thread made it.
bool is_access(const WitnessStep& wanted, std::optional<uint32_t> buffer,
               const TracedOperation& operation, const Touch& touch) {
  return operation.site == wanted.site && operation.buffer == buffer &&
         wanted.offset - touch.offset < operation.type.bytes;
}

std::optional<Mark> first_reader(const WitnessStep& wanted, std::optional<uint32_t> buffer,
                                 const TracedBlock& block) {
  for (const TracedWarp& warp : block.warps) {
    for (uint32_t index = 0; index < warp.steps.size(); ++index) {
      for (const TracedOperation& operation : warp.steps[index].operations) {
        for (const Touch& touch : operation.touches) {
          if (is_access(wanted, buffer, operation, touch))
            return Mark{0, touch.thread, warp.steps[index].place, index};
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_from_earlier_execution(const WitnessStep& wanted, const WitnessStep& later, int warp_size) {
  return wanted.block_serial == later.block_serial && wanted.site == later.site &&
         wanted.thread > later.thread && wanted.thread / warp_size == later.thread / warp_size;
}

std::optional<Mark> mark_for(const Witness& witness, const WitnessStep& wanted,
                             const TracedBlock& block, Catalogue& catalogue, int warp_size) {
  const bool names_access = wanted.region_address != 0;
  const std::optional<uint32_t> buffer = catalogue.buffer_at(wanted.region_address);
  if (wanted.is_source && names_access) return first_reader(wanted, buffer, block);

  Mark mark{0, wanted.thread, catalogue.place_of(wanted.site)};
  const auto holds_access = [&](const TracedOperation& operation) {
    return std::ranges::any_of(operation.touches, [&](const Touch& touch) {
      return touch.thread == wanted.thread && is_access(wanted, buffer, operation, touch);
    });
  };
  const TracedWarp& warp = block.warps[wanted.thread / warp_size];
  for (size_t index = warp.cut_short ? 0 : warp.steps.size(); index-- > 0;) {
    const TracedStep& step = warp.steps[index];
    const bool skips_last = index + 1 == warp.steps.size() && !step.operations.empty() &&
                            is_from_earlier_execution(wanted, witness.back(), warp_size);
    if (names_access ? std::any_of(step.operations.begin(),
                                   step.operations.end() - (skips_last ? 1 : 0), holds_access)
                     : step.place == mark.place &&
                           has_lane(step.lanes, static_cast<int>(wanted.thread % warp_size))) {
      mark.step = static_cast<uint32_t>(index);
      return mark;
    }
  }
  return wanted.is_source ? std::nullopt : std::optional(mark);
}

}  // namespace warplab::sim
