// Resolves addresses to regions of memory, and checks their bounds and alignment. Every access
// passes through here, except those that the passes have proven to be inside the call's own frame.
#pragma once

#include <optional>

#include "simulator/exec/machine.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {

// The lanes of one Access lie at most this many bytes from its first.
constexpr uint64_t kMaxLaneDistance = 1 << 30;

// The range of addresses that an access may use in the nearest region. It is empty if the region
// refuses the access.
struct Window {
  const Region* region = nullptr;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t first_byte = 0;  // the offset in the region that `start` stands for

  uint64_t offset_of(uint64_t address) const { return first_byte + address - start; }
  // `bytes` is a power of two.
  bool fits(uint64_t address, uint32_t bytes) const {
    return bytes <= size && address - start <= size - bytes && (address & (bytes - 1)) == 0;
  }
};

// The local variable that an address was made from, if its call has not yet returned.
struct LocalVariable {
  const ptx::Declaration* declaration;
  uint64_t address;
  uint64_t stack_offset;
};
std::optional<LocalVariable> local_variable_at(const CallFrame& running, uint64_t address);
Window window_of_variable(const Step& step, uint64_t address);

inline Window window_of(const Step& step, uint64_t address, bool writes) {
  Machine& machine = step.machine;
  const Region* region = nullptr;
  if (address >= kSharedWindowEnd) {
    Region*& recent =
        machine.recent_regions[address / kGlobalSpacing % machine.recent_regions.size()];
    if (recent == nullptr || address - recent->address >= recent->size) {
      if (address >= kVariableWindowStart) return window_of_variable(step, address);
      recent = machine.memory.near(address);
    }
    region = recent;
  } else if (address >= kSharedWindowStart) {
    const uint64_t variable = (address - kSharedWindowStart) / kSharedSpacing;
    if (variable >= machine.shared_positions.size()) return {};
    const uint32_t position = machine.shared_positions[variable];
    if (position == kNowhere) return {};
    region = &step.warp.block->shared[position];
    return {region, region->address, region->size};
  } else if (address >= kLocalWindowStart) {
    return {&step.warp.stack, kLocalBase, step.frame->frame_end()};
  } else if (address >= kParameterBase) {
    region = &machine.parameters;
  }
  if (region == nullptr) return {};
  const bool refuses = region->freed || (writes && region->space != Space::kGlobal);
  return {region, region->address, refuses ? 0 : region->size};
}

// For an access through which threads may communicate. It waits for earlier blocks on other cores,
// and records the access if a loop polls it.
void prepare_to_communicate(const Access& access);

inline bool may_communicate(const Instruction& access) {
  return access.is_strong() || access.uses.decides_loop || access.uses.returned;
}

// Must be called before each access is performed.
inline void notify_observers(const Access& access) {
  if (may_communicate(access.instruction)) prepare_to_communicate(access);
  access.step.observers().on_access(access);
}

// Notifies the observers, and then performs the access one lane at a time.
void perform_access(const Access& access);

// The general path, for lanes that may address different regions or be out of bounds. It performs
// one access for each region, and reports a fault for each invalid lane.
void access_by_region(const Instruction& instruction, const Step& step);

// Reads a byte for printf or assert, unseen by the checkers. A bad address is still a memory fault.
std::optional<std::byte> read_unobserved(const Instruction& instruction, const Step& step, int lane,
                                         uint64_t address);

}  // namespace warplab::sim
