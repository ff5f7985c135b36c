#include "simulator/cost/access_shape.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr uint32_t kBanks = 32;

using Offsets = std::array<uint64_t, kMaxLanes>;

std::span<uint64_t> sorted_offsets(const Access& access, Mask lanes, Offsets& room) {
  size_t count = 0;
  for (const int lane : LanesOf(lanes)) room[count++] = access.offset(lane);
  const std::span offsets(room.data(), count);
  if (!std::ranges::is_sorted(offsets)) std::ranges::sort(offsets);
  return offsets;
}

// An access is aligned to its size, so a wide one takes a whole group of banks.
BankPasses bank_passes(const Access& access, Mask lanes, uint32_t width) {
  const int shift = std::countr_zero(width);
  const uint32_t groups = kBanks * kWordBytes / width;

  Offsets room;
  std::array<uint32_t, kBanks> depths = {};
  uint32_t distinct = 0;
  uint32_t deepest = 0;
  uint64_t previous = UINT64_MAX;
  for (const uint64_t offset : sorted_offsets(access, lanes, room)) {
    const uint64_t item = offset >> shift;
    if (item == previous) continue;
    previous = item;
    ++distinct;
    deepest = std::max(deepest, ++depths[item & (groups - 1)]);
  }
  return {.needed = deepest, .fewest = (distinct + groups - 1) / groups};
}

bool pairs_agree(const Access& access, int distance) {
  for (const int lane : LanesOf(access.mask)) {
    const int partner = lane ^ distance;
    if ((access.mask & lane_bit(partner)) != 0 && access.offset(partner) != access.offset(lane))
      return false;
  }
  return true;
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

BankPasses bank_passes(const Access& access) {
  return bank_passes(access, access.mask, std::max(access.instruction.access_bytes(), kWordBytes));
}

// A pass carries one word for each lane, so wider accesses go by halves or quarters of the warp.
// Twice as many lanes fit in a pass if they load in pairs.
uint32_t shared_cycles(const Access& access, uint32_t width) {
  if (width <= kWordBytes) return bank_passes(access).needed;
  const bool is_paired =
      access.instruction.op == Op::kLoad && (pairs_agree(access, 1) || pairs_agree(access, 2));
  const int lanes = static_cast<int>(kBanks * kWordBytes / width) * (is_paired ? 2 : 1);
  uint32_t cycles = 0;
  for (int first = 0; first < access.step.width; first += lanes)
    cycles += bank_passes(access, access.mask & low_bits(lanes) << first, width).needed;
  return cycles;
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
