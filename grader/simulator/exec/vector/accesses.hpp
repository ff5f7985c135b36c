// Loads and stores whose lanes all lie within one region, as nearly all do. Whatever is not proven
// to be in bounds here goes to access_piecemeal.
#pragma once

#include <algorithm>

#include "simulator/exec/addressing.hpp"
#include "simulator/exec/vector/group.hpp"

namespace warplab::sim {

template <class Set, int kGroups>
class WarpAccess {
 public:
  WarpAccess(const MicroOp* op, std::byte* rows, Step& step)
      : instruction_(*op->instruction), op_(op), rows_(rows), step_(step) {}

  template <bool kOneWord, bool kStores>
  static bool move_words(const MicroOp* op, std::byte* rows, Step& step) {
    WarpAccess self(op, rows, step);
    const uint32_t bytes = kOneWord ? 4 : self.instruction_.access_bytes();
    if (!self.locate(bytes, kStores))
      access_piecemeal(self.instruction_, step);
    else if (kStores && step.machine.watches_memory)
      carry_out(self.access());
    else
      self.template move<kOneWord, kStores>(bytes);
    return step.goes_on_after(self.instruction_);
  }

  static bool other(const MicroOp* op, std::byte* rows, Step& step) {
    WarpAccess self(op, rows, step);
    if (self.locate(self.instruction_.access_bytes(), self.instruction_.op != Op::kLoad))
      carry_out(self.access());
    else
      access_piecemeal(self.instruction_, step);
    return step.goes_on_after(self.instruction_);
  }

 private:
  Access access() const {
    return {step_, instruction_, *region_, step_.mask, offset_, distances_.data(), shape_};
  }

  // Checks the first lane against the bounds, and the others by their distance from it.
  bool locate(uint32_t bytes, bool writes) {
    const Row addresses{input_at<LaneGroup>(op_->in[0], rows_)};
    const uint32_t first = first_lane(step_.mask) % (kGroups * kGroupLanes);
    const uint32_t high_bits = instruction_.narrow_first ? 0 : UINT32_MAX;
    const uint32_t low = addresses.low(first);
    const uint32_t high = addresses.high(first);
    const uint64_t address =
        (addresses[first] + instruction_.offset) & (uint64_t{high_bits} << 32 | UINT32_MAX);
    const Window window = window_of(step_, address, writes);
    if (!window.fits(address, bytes)) return false;
    region_ = window.region;
    offset_ = address - window.start;

    // A lane's low half must not have wrapped round, either.
    const auto below = static_cast<uint32_t>(std::min({offset_, uint64_t{low}, kFurthestLane}));
    const auto above = static_cast<uint32_t>(
        std::min({window.size - bytes - offset_, uint64_t{~low}, kFurthestLane}));
    uint32_t astray = 0;
    uint32_t out_of_step = 0;
    uint32_t elsewhere = 0;
    for (int group = 0; group < kGroups; ++group) {
      const LaneGroup& lanes = addresses.groups[group];
      auto* distances = reinterpret_cast<uint32_t*>(&distances_[group * kGroupLanes]);
      alignas(64) std::array<uint32_t, kGroupLanes> faults;
      alignas(64) std::array<uint32_t, kGroupLanes> gaps;
      const uint32_t start = (group * kGroupLanes - first) * bytes;
      for_each_in_group([&](int lane) {
        const uint32_t distance = lanes.low[lane] - low;
        distances[lane] = distance;
        faults[lane] = ((lanes.high[lane] ^ high) & high_bits) | (distance & (bytes - 1)) |
                       (std::max(distance + below, below + above) ^ (below + above));
        gaps[lane] = distance ^ (start + kLaneNumbers[lane] * bytes);
      });
      const uint32_t active = lanes_in_group(step_.mask, group);
      astray |= Set::nonzero(faults.data()) & active;
      out_of_step |= Set::nonzero(gaps.data()) & active;
      elsewhere |= Set::nonzero(distances) & active;
    }
    shape_ = out_of_step == 0 ? Access::kContiguous
             : elsewhere == 0 ? Access::kUniform
                              : Access::kScattered;
    is_uniform_ = elsewhere == 0;
    return astray == 0;
  }

  template <bool kOneWord, bool kStores>
  void move(uint32_t bytes) {
    std::byte* base = region_->bytes.data() + offset_;
    intptr_t word_stride = 4;
    bool in_a_row = kOneWord && shape_ == Access::kContiguous;
    const int first = first_lane(step_.mask);
    if (region_->space != Space::kLocal) {
      announce(access());
    } else {
      if (!is_uniform_ || !step_.warp.passes_unwatched(offset_, bytes, step_.mask, kStores))
        announce(access());
      base = region_->bytes.data() + step_.warp.stack_offset(offset_, first);
      word_stride = kGroups * kGroupBytes;
      in_a_row = is_uniform_;
      for (int lane = 0; !in_a_row && lane < kGroups * kGroupLanes; ++lane) {
        distances_[lane] = static_cast<int32_t>(
            static_cast<uint32_t>(distances_[lane]) * kGroups * kGroupLanes + (lane - first) * 4);
      }
    }

    for (uint32_t word = 0; word < bytes / 4; ++word, base = displaced(base, word_stride)) {
      for (int group = 0; group < kGroups; ++group) {
        const uint32_t lanes = lanes_in_group(step_.mask, group);
        const int32_t* distances = &distances_[group * kGroupLanes];
        std::byte* row_start = displaced(base, (group * kGroupLanes - first) * 4);
        uint32_t* values = values_of<kOneWord, kStores>(word, group);
        if (in_a_row) {
          kStores ? Set::copy(row_start, values, lanes) : Set::copy(values, row_start, lanes);
        } else if (!kStores) {
          Set::gather(values, base, distances, lanes);
        } else {
          // Where lanes collide, the highest wins.
          for (const int lane : LanesOf(lanes))
            std::memcpy(base + distances[lane], values + lane, 4);
        }
      }
    }
  }

  // Those that a store reads, or a load writes.
  template <bool kOneWord, bool kStores>
  uint32_t* values_of(uint32_t word, int group) const {
    const bool has_two = !kOneWord && instruction_.type.bytes == 8;
    const uint32_t element = has_two ? word / 2 : word;
    const LaneGroup* groups = kOneWord  ? input_at<LaneGroup>(op_->in[1], rows_)
                              : kStores ? step_.in(instruction_.in[element + 1]).groups
                                        : step_.in(instruction_.out[element]).groups;
    const auto& half = has_two && word % 2 == 1 ? groups[group].high : groups[group].low;
    return const_cast<uint32_t*>(half.data());
  }

  alignas(64) std::array<int32_t, kGroups * kGroupLanes> distances_;
  const Instruction& instruction_;
  const MicroOp* op_;
  std::byte* rows_;
  Step& step_;
  const Region* region_ = nullptr;
  uint64_t offset_ = 0;
  Access::Shape shape_ = Access::kScattered;
  bool is_uniform_ = false;
};

}  // namespace warplab::sim
