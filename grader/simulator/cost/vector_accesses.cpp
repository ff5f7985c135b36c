#include "simulator/cost/vector_accesses.hpp"

#include <algorithm>
#include <utility>

namespace warplab::sim {
namespace {

// Each takes four registers until its last word has been used.
constexpr size_t kMostOpenVectors = 32;

uint32_t width_of(uint32_t bytes) { return std::bit_ceil<uint32_t>(std::popcount(bytes)); }

}  // namespace

std::optional<double> VectorAccesses::merge(const Access& access, double cycles,
                                            uint32_t alignment) {
  const Instruction& instruction = access.instruction;
  const bool is_plain =
      instruction.op != Op::kAtomic && !instruction.is_strong() && !instruction.is_async_copy;
  if (std::exchange(op_, instruction.op) != instruction.op || !is_plain) close();
  if (!is_plain || alignment <= instruction.access_bytes()) return std::nullopt;

  const uint64_t first = access.offset(first_lane(access.mask));
  uint64_t shape = access.mask;
  for (const int lane : LanesOf(access.mask)) {
    const uint64_t distance = access.offset(lane) - first;
    if ((distance & (alignment - 1)) != 0) return std::nullopt;
    shape = shape * 0x9e37'79b9'7f4a'7c15 + distance;
  }
  const Vector alone{.address = access.region.address + first / alignment * alignment,
                     .shape = shape,
                     .bytes = ((1U << instruction.access_bytes()) - 1) << first % alignment,
                     .cycles = cycles};
  const auto vector = std::ranges::find_if(open_, [&](const Vector& open) {
    return open.address == alone.address && open.shape == shape && (open.bytes & alone.bytes) == 0;
  });
  if (vector == open_.end()) {
    if (open_.size() == kMostOpenVectors) open_.erase(open_.begin());
    open_.push_back(alone);
    return std::nullopt;
  }

  const uint32_t width_before = width_of(vector->bytes);
  const uint32_t width = width_of(vector->bytes |= alone.bytes);
  if (width == width_before) return 0;
  const double cycles_before = std::exchange(vector->cycles, shared_cycles(access, width));
  return vector->cycles - cycles_before;
}

}  // namespace warplab::sim
