#include "simulator/trace/highlights.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Whether the touch is the wanted access, whichever thread made it.
bool is_access(const CitedStep& wanted, std::optional<uint32_t> buffer,
               const TracedOperation& operation, const ThreadEffect& effect) {
  return operation.site == wanted.site && operation.buffer == buffer &&
         wanted.offset - effect.offset < operation.type.bytes;
}

std::optional<Highlight> first_reader(const CitedStep& wanted, std::optional<uint32_t> buffer,
                                      const TracedBlock& block) {
  for (const TracedWarp& warp : block.warps) {
    for (uint32_t index = 0; index < warp.steps.size(); ++index) {
      for (const TracedOperation& operation : warp.steps[index].operations) {
        for (const ThreadEffect& effect : operation.effects) {
          if (is_access(wanted, buffer, operation, effect))
            return Highlight{0, effect.thread, warp.steps[index].place, index};
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_from_earlier_execution(const CitedStep& wanted, const CitedStep& later, int warp_size) {
  return wanted.block_serial == later.block_serial && wanted.site == later.site &&
         wanted.thread > later.thread && wanted.thread / warp_size == later.thread / warp_size;
}

std::optional<Highlight> highlight_for(const CitedSteps& cited_steps, const CitedStep& wanted,
                                       const TracedBlock& block, Catalogue& catalogue,
                                       int warp_size) {
  const bool names_access = wanted.region_address != 0;
  const std::optional<uint32_t> buffer = catalogue.buffer_at(wanted.region_address);
  if (wanted.is_source && names_access) return first_reader(wanted, buffer, block);

  Highlight highlight{0, wanted.thread, catalogue.place_of(wanted.site)};
  const auto holds_access = [&](const TracedOperation& operation) {
    return std::ranges::any_of(operation.effects, [&](const ThreadEffect& effect) {
      return effect.thread == wanted.thread && is_access(wanted, buffer, operation, effect);
    });
  };
  const TracedWarp& warp = block.warps[wanted.thread / warp_size];
  for (size_t index = warp.cut_short ? 0 : warp.steps.size(); index-- > 0;) {
    const TracedStep& step = warp.steps[index];
    const bool skips_last = index + 1 == warp.steps.size() && !step.operations.empty() &&
                            is_from_earlier_execution(wanted, cited_steps.back(), warp_size);
    if (names_access ? std::any_of(step.operations.begin(),
                                   step.operations.end() - (skips_last ? 1 : 0), holds_access)
                     : step.place == highlight.place &&
                           has_lane(step.lanes, static_cast<int>(wanted.thread % warp_size))) {
      highlight.step = static_cast<uint32_t>(index);
      return highlight;
    }
  }
  return wanted.is_source ? std::nullopt : std::optional(highlight);
}

}  // namespace warplab::sim
