// Orders straight code as ptxas is likely to: loads early, as far as registers and stores allow.
#pragma once

#include <span>

#include "simulator/ptxas/selection.hpp"

namespace warplab::sim {

// Where a warp's access to shared memory went, the first time that its stretch ran.
struct SharedPlace {
  uint64_t address = 0;  // the first lane's
  uint64_t shape = 0;    // a hash of the lanes and their distances; 0 for any other instruction
  uint32_t stride = 0;   // the largest power of two, up to 16, that divides all those distances
};

// One PTX instruction of a stretch, in the order of the program.
struct Selected {
  const Instruction* instruction;
  const Selection* selection;
  uint32_t first_register;  // of its call
  uint32_t line;
  bool is_guarded = false;      // it is in an arm of the predicated branch before it
  bool is_dropped = false;      // the branch between two trips of an unrolled loop
  bool reaches_shared = false;  // whatever space its address names
  SharedPlace place = {};
};

// Each thread of its kernel has `registers`.
Stretch schedule_stretch(std::span<const Selected> straight_code, uint32_t registers);

}  // namespace warplab::sim
