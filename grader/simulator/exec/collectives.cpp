#include "simulator/exec/collectives.hpp"

#include "simulator/ir/definition.hpp"

namespace warplab::sim {
namespace {

void shuffle(WarpCollective& collective, const std::array<Row, 3>& inputs, int width,
             uint64_t absent_lane_value, const VectorUnit& unit) {
  unit.shuffle(collective, inputs.data(), width);
  if (collective.present == low_bits(width) && collective.instruction->type.bytes < 8) return;
  const WritableRow values{collective.results[0].data()};
  const Row offered = inputs[0];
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
uint64_t combine(const WarpCollective& collective, Row values, int width, const VectorUnit& unit) {
  const Opcode opcode = collective.instruction->opcode;
  if (is_lanewise(opcode)) {
    const auto function = definition_of(opcode, collective.instruction->type).evaluate;
    uint64_t result = values[first_lane(collective.present)];
    for (const int lane : LanesOf(collective.present & (collective.present - 1)))
      result = function({result, values[lane]});
    return result;
  }
  Mask votes = 0;
  for (int group = 0; group < width / kGroupLanes; ++group)
    votes |= Mask{unit.lanes_with_low_bit(values.groups[group].low.data())} << group * kGroupLanes;
  votes &= collective.present;
  if (opcode == Opcode::kVoteBallot) return votes;
  return vote_result(opcode, std::popcount(votes), std::popcount(collective.present));
}

}  // namespace

void evaluate(WarpCollective& collective, const std::array<Row, 3>& inputs, int width,
              uint64_t absent_lane_value, const VectorUnit& unit) {
  switch (collective.instruction->opcode) {
    case Opcode::kSyncWarp:
      return;
    case Opcode::kShuffleIndex:
    case Opcode::kShuffleUp:
    case Opcode::kShuffleDown:
    case Opcode::kShuffleButterfly:
      return shuffle(collective, inputs, width, absent_lane_value, unit);
    case Opcode::kMatchAny:
    case Opcode::kMatchAll:
      return match(collective, inputs[0]);
    default:
      const uint64_t result = combine(collective, inputs[0], width, unit);
      collective.results[1] = {};
      for (LaneGroup& lanes : collective.results[0]) {
        lanes.low.fill(static_cast<uint32_t>(result));
        lanes.high.fill(static_cast<uint32_t>(result >> 32));
      }
  }
}

uint64_t vote_result(Opcode vote, uint64_t in_favour, uint64_t voters) {
  if (vote == Opcode::kVoteCount) return in_favour;
  const bool any = in_favour != 0;
  const bool all = in_favour == voters;
  return (vote == Opcode::kVoteAny ? any : vote == Opcode::kVoteAll ? all : all || !any) ? 1 : 0;
}

}  // namespace warplab::sim
