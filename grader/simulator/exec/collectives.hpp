// Computes the results of warp collectives: shuffles, votes, matches and reductions.
#pragma once

#include "simulator/exec/observer.hpp"
#include "simulator/exec/vector_unit.hpp"

namespace warplab::sim {

// Fills in the results. `inputs` are the operands that follow the mask.
void evaluate(WarpCollective& collective, const std::array<Row, 3>& inputs, int width,
              uint64_t absent_lane_value, const VectorUnit& unit);

// The result of a vote that is not a ballot, in a warp or at a barrier.
uint64_t vote_result(Opcode vote, uint64_t in_favour, uint64_t voters);

}  // namespace warplab::sim
