// A card runs what ptxas makes of the PTX, and most machines have no ptxas. This folder holds every
// guess about what it would make. Nothing here depends on a card's profile.
//
//   values.hpp     which values are the same in all lanes, and how many registers each takes
//   alignment.hpp  what is known of each address
//   strides.hpp    which loops step through memory by a constant
//   selection.hpp  the machine instructions for each PTX one; predicated branches; unrolled loops
//   schedule.hpp   the order of the instructions in a stretch of straight code
//   registers.hpp  the registers that a thread needs
#pragma once

#include <cstdint>
#include <vector>

namespace warplab::sim {

// Instructions of one class take the same time.
enum class InstructionClass : uint8_t {
  // The scheduler knows how long these take.
  kInteger,  // logic, shifts, comparisons and selections
  kMultiply,
  kFloat,
  kDouble,
  kSpecial,  // approximate functions, and counts of bits
  kConversion,
  kDivide,
  kWideDivide,
  kFloatDivide,  // and square roots
  kDoubleDivide,
  kVote,
  kMatrix,  // a tensor core's product of 16 by 16 and 16 by 8 halves
  kBranch,
  // These go to units that the whole multiprocessor shares.
  kShuffle,
  kMatch,
  kReduce,
  kBarrier,
  kFence,
  // A profile has no single time for the rest.
  kLoad,
  kStore,
  kAtomic,
  kCommitCopies,
  kWaitForCopies,
  kMove,  // or an addition: these go to whichever unit is free
};

constexpr size_t kTimedClasses = static_cast<size_t>(InstructionClass::kLoad);

constexpr bool has_fixed_latency(InstructionClass kind) {
  return kind < InstructionClass::kShuffle || kind == InstructionClass::kMove;
}

// Names a result. It is the position of an instruction in the same stretch or, if it is negative,
// what the register ~source held at the stretch's start.
using Source = int32_t;

struct MachineInstruction {
  InstructionClass kind;
  float count;    // it stands for a chain of this many
  uint32_t line;  // an index that the caller chose
  std::vector<Source> needs = {};
  int32_t event = -1;           // which of the stretch's accesses and matches it is
  uint8_t vector_bytes = 0;     // of an access, if neighbouring ones were merged into it
  bool is_async_copy = false;   // the load of one
  uint32_t pending_copies = 0;  // the groups that a wait leaves pending
};

// Code that runs from its start to its end with no jump, in the order in which it is issued.
struct Stretch {
  std::vector<MachineInstruction> code;
  // The registers in which it leaves results that may still be on their way.
  std::vector<std::pair<uint32_t, Source>> results;
  uint32_t events = 0;
  bool repeats_with_poll = false;  // see Selection
};

}  // namespace warplab::sim
