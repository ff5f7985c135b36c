#include "simulator/exec/collectives.hpp"

#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

// The third operand packs the bits that number a segment and the last lane within one.
template <Opcode kMode>
void find_sources(WarpCollective& collective, const std::array<Row, 3>& inputs, int width) {
  const int lane_bits = width - 1;
  for (int group = 0; group < width / kGroupLanes; ++group) {
    const LaneGroup& operands = inputs[1].groups[group];
    const LaneGroup& bounds = inputs[2].groups[group];
    alignas(64) std::array<int, kGroupLanes> sources;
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
    std::ranges::copy(sources, &collective.sources[group * kGroupLanes]);
    collective.results[1][group].low = insides;
  }
}

template <Opcode kMode>
void shuffle(WarpCollective& collective, const std::array<Row, 3>& inputs, int width,
             uint64_t absent_lane_value) {
  find_sources<kMode>(collective, inputs, width);
  const WritableRow values{collective.results[0].data()};
  const Row offered = inputs[0];
  if (collective.present == low_bits(width) && collective.instruction->type.bytes < 8) {
    for (int lane = 0; lane < width; ++lane)
      values.low(lane) = offered.low(collective.sources[lane]);
    return;
  }
  for (const int lane : LanesOf(collective.present)) {
    const int source = collective.sources[lane];
    values.set(lane, has_lane(collective.present, source) ? offered[source] : absent_lane_value);
  }
}

void match(WarpCollective& collective, Row values) {
  const uint64_t bits = low_bits(collective.instruction->type.bytes * 8);
  const bool wants_all = collective.instruction->opcode == Opcode::kMatchAll;
  for (const int lane : LanesOf(collective.present)) {
    Mask equal = 0;
    for (const int other : LanesOf(collective.present)) {
      if (((values[lane] ^ values[other]) & bits) == 0) equal |= lane_bit(other);
    }
    const bool all_equal = equal == collective.present;
    WritableRow{collective.results[0].data()}.set(lane, wants_all && !all_equal ? 0 : equal);
    WritableRow{collective.results[1].data()}.set(lane, all_equal ? 1 : 0);
  }
}

// The one result that a vote or a reduction gives all lanes.
uint64_t combine(const WarpCollective& collective, Row values) {
  const Opcode opcode = collective.instruction->opcode;
  if (is_lanewise(opcode)) {
    const auto function = definition_of(opcode, collective.instruction->type).evaluate;
    uint64_t result = values[first_lane(collective.present)];
    for (const int lane : LanesOf(collective.present & (collective.present - 1)))
      result = function({result, values[lane]});
    return result;
  }
  Mask votes = 0;
  for (const int lane : LanesOf(collective.present)) votes |= Mask{values.low(lane) & 1} << lane;
  if (opcode == Opcode::kVoteBallot) return votes;
  return tally(opcode, std::popcount(votes), std::popcount(collective.present));
}

}  // namespace

void evaluate(WarpCollective& collective, const std::array<Row, 3>& inputs, int width,
              uint64_t absent_lane_value) {
  switch (collective.instruction->opcode) {
    case Opcode::kSyncWarp:
      return;
    case Opcode::kShuffleIndex:
      return shuffle<Opcode::kShuffleIndex>(collective, inputs, width, absent_lane_value);
    case Opcode::kShuffleUp:
      return shuffle<Opcode::kShuffleUp>(collective, inputs, width, absent_lane_value);
    case Opcode::kShuffleDown:
      return shuffle<Opcode::kShuffleDown>(collective, inputs, width, absent_lane_value);
    case Opcode::kShuffleButterfly:
      return shuffle<Opcode::kShuffleButterfly>(collective, inputs, width, absent_lane_value);
    case Opcode::kMatchAny:
    case Opcode::kMatchAll:
      return match(collective, inputs[0]);
    default:
      const uint64_t result = combine(collective, inputs[0]);
      collective.results[1] = {};
      for (LaneGroup& lanes : collective.results[0]) {
        lanes.low.fill(static_cast<uint32_t>(result));
        lanes.high.fill(static_cast<uint32_t>(result >> 32));
      }
  }
}

uint64_t tally(Opcode vote, uint64_t in_favour, uint64_t voters) {
  if (vote == Opcode::kVoteCount) return in_favour;
  const bool any = in_favour != 0;
  const bool all = in_favour == voters;
  return (vote == Opcode::kVoteAny ? any : vote == Opcode::kVoteAll ? all : all || !any) ? 1 : 0;
}

}  // namespace warplab::sim
