// What the executor may do with the registers that never outlive a basic block.
#pragma once

#include <optional>

#include "simulator/ir/function.hpp"

namespace warplab::sim {

class Temporaries {
 public:
  Temporaries(const Function& function, bool is_kernel);

  // Whether the lanes that are not running may have values in the register. Calls made by different
  // lanes use the same rows, so only a kernel has any that are not shared.
  bool is_shared(Operand reg) const { return shared_[reg]; }

  // Whether only the next instruction reads the result of the one at `pc`.
  bool feeds_only_next(uint32_t pc) const { return feeds_only_next_[pc]; }

  // By instruction. False where it steers, and no temporary is read after it.
  const std::vector<bool>& needed() const { return needed_; }

 private:
  std::vector<bool> shared_;
  std::vector<bool> needed_;
  std::vector<bool> feeds_only_next_;
};

// Instructions that work out the address of an array's element, and the one that can replace them.
struct ScaledIndex {
  Instruction sum;
  uint32_t length;
};

std::optional<ScaledIndex> find_scaled_index(const Function& function,
                                             const Temporaries& temporaries, uint32_t pc);

}  // namespace warplab::sim
