// From the addresses that lanes use to the regions that they mean. Every access passes through
// here.
#pragma once

#include <optional>

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

using AccessHandler = void (*)(const Access&);

// Tells the observers of the access, one region at a time, and has `perform` carry it out.
void access_memory(const Instruction& instruction, const Step& step, AccessHandler perform);

template <AccessHandler kPerform>
void run_access(const Instruction& instruction, const Step& step) {
  access_memory(instruction, step, kPerform);
}

// A store has changed a value that other threads may be waiting on.
inline void note_change(const Access& access) {
  if (access.region.space == Space::kShared) ++access.step.warp.block->shared_version;
  if (access.region.space == Space::kGlobal) ++access.step.machine.global_version;
}

// Reads for printf and assert, which the checkers do not see. A bad address is a memory fault.
std::optional<std::byte> peek(const Instruction& instruction, const Step& step, int lane,
                              uint64_t address);

}  // namespace warplab::sim
