// Compiles a function of the intermediate form to micro-ops, for one warp width and one of the
// host's instruction sets.
#pragma once

#include <deque>

#include "simulator/exec/vector_unit.hpp"
#include "simulator/ir/function.hpp"

namespace warplab::sim {

struct OpSequence {
  std::vector<MicroOp> ops;
  std::vector<uint32_t> starts;  // the first micro-op of each instruction

  const MicroOp* at(uint32_t pc) const { return &ops[starts[pc]]; }
};

// The same function compiled five ways, all on the same registers. Every sequence but `stepped`
// follows jumps without returning to the runner, and may be entered only at the start of a basic
// block or after a control-flow instruction.
struct CompiledFunction {
  CompiledFunction(const Function& function, bool is_kernel, int width, const VectorUnit& unit);
  CompiledFunction(const CompiledFunction&) = delete;
  CompiledFunction& operator=(const CompiledFunction&) = delete;

  std::vector<LaneGroup> constants;     // a row for each
  std::deque<Instruction> fused;        // instructions that replace several of the function's
  std::vector<bool> needs_temporaries;  // see Temporaries::needed
  OpSequence ganged;                    // for several whole warps, with affine forms
  OpSequence converged;  // for all of a warp's live lanes; it may clobber the other lanes
  OpSequence divergent;  // for some of a warp's live lanes, or a part of a gang
  OpSequence followed;   // the same, for a warp that has Warp::followed_rows
  OpSequence stepped;    // returns after each instruction, for the observers
};

}  // namespace warplab::sim
