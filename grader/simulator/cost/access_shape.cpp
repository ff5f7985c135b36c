#include "simulator/cost/access_shape.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr uint32_t kBanks = 32;
constexpr uint32_t kWordBytes = 4;

using Offsets = std::array<uint64_t, kMaxLanes>;

std::span<uint64_t> sorted_offsets(const Access& access, Mask lanes, Offsets& room) {
  size_t count = 0;
  for (const int lane : LanesOf(lanes)) room[count++] = access.offset(lane);
  const std::span offsets(room.data(), count);
  if (!std::ranges::is_sorted(offsets)) std::ranges::sort(offsets);
  return offsets;
}

}  // namespace

Lines::Lines(const Access& access) {
  Offsets room;
  for (const uint64_t offset : sorted_offsets(access, access.mask, room)) {
    const uint64_t address = access.region.address + offset;
    const uint64_t line = address / kLineBytes;
    if (size_ == 0 || lines_[size_ - 1].line != line) lines_[size_++] = {line, 0};
    lines_[size_ - 1].sectors |= 1U << (address % kLineBytes / kSectorBytes);
  }
}

uint32_t Lines::sectors() const {
  uint32_t count = 0;
  for (const LineAccess& line : *this) count += std::popcount(line.sectors);
  return count;
}

// An access is aligned to its size, so a wide one takes a whole group of banks.
BankPasses bank_passes(const Access& access) {
  const uint32_t width = std::max(access.instruction.access_bytes(), kWordBytes);
  const int shift = std::countr_zero(width);
  const uint32_t groups = kBanks * kWordBytes / width;

  Offsets room;
  std::array<uint32_t, kBanks> depths = {};
  uint32_t distinct = 0;
  uint32_t deepest = 0;
  uint64_t previous = UINT64_MAX;
  for (const uint64_t offset : sorted_offsets(access, access.mask, room)) {
    const uint64_t item = offset >> shift;
    if (item == previous) continue;
    previous = item;
    ++distinct;
    deepest = std::max(deepest, ++depths[item & (groups - 1)]);
  }
  return {.needed = deepest, .fewest = (distinct + groups - 1) / groups};
}

Collisions collisions_among(const Access& access, Mask lanes) {
  Offsets room;
  Collisions collisions;
  uint32_t queue = 0;
  uint64_t previous = UINT64_MAX;
  for (const uint64_t offset : sorted_offsets(access, lanes, room)) {
    queue = offset == previous ? queue + 1 : 1;
    previous = offset;
    collisions.addresses += queue == 1 ? 1 : 0;
    collisions.longest_queue = std::max(collisions.longest_queue, queue);
  }
  return collisions;
}

}  // namespace warplab::sim
