// The vector code for shuffles, and for comparing the masks that lanes pass to a warp operation.
#pragma once

#include "simulator/exec/vector/group.hpp"

namespace warplab::sim {

template <class Isa>
struct Shuffles {
  [[gnu::always_inline]] static Mask lanes_holding(Row row, int width, uint64_t value, bool wide) {
    const uint32_t high_bits = wide ? UINT32_MAX : 0;
    Mask others = 0;
    for (int group = 0; group < width / kGroupLanes; ++group) {
      const LaneGroup& own = row.groups[group];
      alignas(64) std::array<uint32_t, kGroupLanes> differences;
      for (int lane = 0; lane < kGroupLanes; ++lane) {
        differences[lane] = (own.low[lane] ^ lanes_in_group(value, 0)) |
                            ((own.high[lane] ^ lanes_in_group(value, 1)) & high_bits);
      }
      others |= Mask{Isa::nonzero(differences.data())} << group * kGroupLanes;
    }
    return ~others;
  }

  // As in PTX's shfl, the third operand packs the segment mask (from bit 8) and the clamp value.
  template <Opcode kMode>
  [[gnu::always_inline]] static void in_mode(WarpCollective& collective, const Row* inputs,
                                             int width) {
    const int lane_bits = width - 1;
    for (int group = 0; group < width / kGroupLanes; ++group) {
      const LaneGroup& operands = inputs[1].groups[group];
      const LaneGroup& bounds = inputs[2].groups[group];
      alignas(64) std::array<int32_t, kGroupLanes> sources;
      alignas(64) std::array<uint32_t, kGroupLanes> insides;
      for (int i = 0; i < kGroupLanes; ++i) {
        const int lane = group * kGroupLanes + i;
        const int operand = static_cast<int>(operands.low[i]) & lane_bits;
        const auto packed = static_cast<int>(bounds.low[i]);
        const int segment_bits = packed >> 8 & lane_bits;
        const int first = lane & segment_bits;
        const int edge = first | (packed & lane_bits & ~segment_bits);
        const int wanted = kMode == Opcode::kShuffleUp          ? lane - operand
                           : kMode == Opcode::kShuffleDown      ? lane + operand
                           : kMode == Opcode::kShuffleButterfly ? lane ^ operand
                                                                : first | (operand & ~segment_bits);
        const bool inside = kMode == Opcode::kShuffleUp ? wanted >= edge : wanted <= edge;
        sources[i] = inside ? wanted : lane;
        insides[i] = inside ? 1 : 0;
      }
      alignas(64) std::array<uint8_t, kGroupLanes> narrow;
      for (int i = 0; i < kGroupLanes; ++i) narrow[i] = static_cast<uint8_t>(sources[i]);
      std::memcpy(&collective.sources[group * kGroupLanes], narrow.data(), sizeof narrow);
      collective.results[1][group].low = insides;

      // A lane of the second group lies past the first group's high halves.
      for (int32_t& source : sources) source = (source + (source & kGroupLanes)) * 4;
      Isa::gather(collective.results[0][group].low.data(),
                  reinterpret_cast<const std::byte*>(inputs[0].groups), sources.data(), UINT32_MAX);
    }
  }

  [[gnu::always_inline]] static void shuffle(WarpCollective& collective, const Row* inputs,
                                             int width) {
    switch (collective.instruction->opcode) {
      case Opcode::kShuffleUp:
        return in_mode<Opcode::kShuffleUp>(collective, inputs, width);
      case Opcode::kShuffleDown:
        return in_mode<Opcode::kShuffleDown>(collective, inputs, width);
      case Opcode::kShuffleButterfly:
        return in_mode<Opcode::kShuffleButterfly>(collective, inputs, width);
      default:
        return in_mode<Opcode::kShuffleIndex>(collective, inputs, width);
    }
  }
};

}  // namespace warplab::sim
