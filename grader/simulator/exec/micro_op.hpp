// The executor's code: micro-ops, each of which does its work and then jumps to the next one's
// handler. An instruction becomes a few of them, and a few instructions sometimes become one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "simulator/ir/instruction.hpp"

namespace warplab::sim {

struct MicroOp;
struct Gang;

// `rows` is the end of the running call's registers, in the gang's first warp. A handler returns
// only at a jump, with the micro-op to go on from, or with null to leave the instruction
// Gang::exited_at to the warp runner.
using Handler = const MicroOp* (*)(const MicroOp* op, std::byte* rows, Gang& gang);

// Where some lanes' values lie. Below zero it is an offset from `rows`. Otherwise, an input's is
// the address of a constant, and a result's means Gang::scratch.
using Slot = intptr_t;
constexpr Slot kScratch = 0;

struct MicroOp {
  struct Edge {
    int32_t hop = 0;           // in micro-ops
    int32_t instructions = 0;  // what the edge adds to Gang::executed
  };

  Handler run = nullptr;
  Slot out = 0;
  std::array<Slot, 3> in = {};
  const Instruction* instruction = nullptr;
  std::array<Edge, 2> edges = {};  // to the instruction's `target`, and its `otherwise`
  // A word of the call's frame or of the scratch; where lanes may reconverge; or, for a branch, a
  // bit for each edge that skips a wait.
  uint32_t detail = 0;
  uint32_t group = 0;  // of the warp's lanes
};

}  // namespace warplab::sim
