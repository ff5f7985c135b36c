// A function as micro-ops, for one warp width and one instruction set.
#pragma once

#include <deque>

#include "simulator/exec/vector_unit.hpp"
#include "simulator/ir/function.hpp"

namespace warplab::sim {

struct OpSequence {
  std::vector<MicroOp> ops;
  std::vector<uint32_t> starts;  // by instruction

  const MicroOp* at(uint32_t pc) const { return &ops[starts[pc]]; }
};

// The streams hold the same code, on the same registers. All but the last run on through jumps, and
// may be entered only where a basic block starts or after an instruction that steers.
struct Code {
  Code(const Function& function, bool is_kernel, int width, const VectorUnit& unit);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  std::vector<LaneGroup> constants;     // a row for each
  std::deque<Instruction> fused;        // those that stand for several of the function's
  std::vector<bool> needs_temporaries;  // see Temporaries::needed
  OpSequence ganged;                    // for several whole warps, whose registers may have forms
  OpSequence
      converged;  // for all the live lanes of a warp: it overwrites the others' registers freely
  OpSequence divergent;  // for some of them
  OpSequence stepped;    // stops after each instruction, so that observers can be told of the next
};

}  // namespace warplab::sim
