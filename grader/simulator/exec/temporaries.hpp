// Analyses temporaries, the registers that never outlive a basic block, to find where the executor
// can skip masking and fuse instructions.
#pragma once

#include <optional>

#include "simulator/ir/function.hpp"

namespace warplab::sim {

class Temporaries {
 public:
  Temporaries(const Function& function, bool is_kernel);

  // Whether inactive lanes may hold live values in the register, so that a write must be masked.
  // Calls made by different lanes use the same rows, so in a function other than a kernel this is
  // always true.
  bool is_shared(Operand reg) const { return shared_[reg]; }

  // Whether only the next instruction reads the result of the one at `pc`.
  bool feeds_only_next(uint32_t pc) const { return feeds_only_next_[pc]; }

  // For each instruction, whether a gang that stops there must materialise its temporaries. It need
  // not at a control-flow instruction after which none is read.
  const std::vector<bool>& needed() const { return needed_; }

 private:
  std::vector<bool> shared_;
  std::vector<bool> needed_;
  std::vector<bool> feeds_only_next_;
};

// A kAddScaled that can replace the `length` instructions that compute the address of an array's
// element.
struct ScaledIndex {
  Instruction sum;
  uint32_t length;
};

std::optional<ScaledIndex> find_scaled_index(const Function& function,
                                             const Temporaries& temporaries, uint32_t pc);

}  // namespace warplab::sim
