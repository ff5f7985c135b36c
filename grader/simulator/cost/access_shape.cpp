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
  constexpr uint32_t kSectors = kLineBytes / kSectorBytes;
  std::array<uint32_t, kSectors> bytes = {};
  std::array<uint32_t, kSectors> turns = {};
  const auto finish_line = [&] {
    for (uint32_t sector = 0; sector < kSectors && size_ != 0; ++sector) {
      lines_[size_ - 1].partial_bytes += std::exchange(bytes[sector], 0) % kSectorBytes;
      lines_[size_ - 1].turns += std::exchange(turns[sector], 0);
    }
  };
  Offsets room;
  uint64_t previous = UINT64_MAX;
  uint32_t queue = 0;
  for (const uint64_t offset : sorted_offsets(access, access.mask, room)) {
    const uint64_t address = access.region.address % kLineBytes + offset;
    const auto line = static_cast<uint32_t>(address / kLineBytes);
    const uint64_t sector = address % kLineBytes / kSectorBytes;
    if (size_ == 0 || lines_[size_ - 1].line != line) {
      finish_line();
      lines_[size_++] = {line, 0, 0, 0};
    }
    queue = offset == std::exchange(previous, offset) ? queue + 1 : 1;
    lines_[size_ - 1].sectors |= 1U << sector;
    if (queue == 1) bytes[sector] += access.instruction.access_bytes();
    turns[sector] = std::max(turns[sector], queue);
  }
  finish_line();
}

bool Lines::are_random() const {
  constexpr uint32_t kMany = 8;
  uint32_t changes = 0;
  for (uint32_t i = 2; i < size_; ++i) {
    const int64_t change =
        int64_t{lines_[i].line} - 2 * int64_t{lines_[i - 1].line} + lines_[i - 2].line;
    changes += std::abs(change) > 1 ? 1 : 0;
  }
  return changes >= kMany;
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
uint32_t shared_passes(const Access& access, uint32_t width) {
  if (width <= kWordBytes) return bank_passes(access).needed;
  const bool is_paired =
      access.instruction.op == Op::kLoad && (pairs_agree(access, 1) || pairs_agree(access, 2));
  const int lanes = static_cast<int>(kBanks * kWordBytes / width) * (is_paired ? 2 : 1);
  uint32_t passes = 0;
  for (int first = 0; first < access.step.width; first += lanes)
    passes += bank_passes(access, access.mask & low_bits(lanes) << first, width).needed;
  return passes;
}

Collisions collisions_of(const Access& access) {
  Offsets room;
  std::array<uint32_t, kBanks> lanes_by_bank = {};
  Collisions collisions;
  uint32_t queue = 0;
  uint64_t previous = UINT64_MAX;
  for (const uint64_t offset : sorted_offsets(access, access.mask, room)) {
    collisions.most_in_a_bank =
        std::max(collisions.most_in_a_bank, ++lanes_by_bank[offset / kWordBytes % kBanks]);
    queue = offset == previous ? queue + 1 : 1;
    previous = offset;
    collisions.addresses += queue == 1 ? 1 : 0;
    collisions.longest_queue = std::max(collisions.longest_queue, queue);
  }
  return collisions;
}

}  // namespace warplab::sim
