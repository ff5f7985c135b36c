// The layout of the simulated address space. Every kind of memory has a window of its own, so a
// generic address and an address in a state space are the same number. Variables and allocations
// are far apart, so an access that overruns one never lands in another.
#pragma once

#include <cstdint>

namespace warplab::sim {

constexpr uint64_t kParameterBase = 0x2800'0000;
constexpr uint64_t kLocalBase = 0x3400'0000;
constexpr uint64_t kLocalWindowStart = 0x3000'0000;

// Shared addresses must fit in 32 bits, because nvcc keeps them in 32-bit registers.
constexpr uint64_t kSharedWindowStart = 0x4000'0000;
constexpr uint64_t kSharedWindowEnd = 0x8000'0000;
constexpr uint64_t kSharedSpacing = 1 << 20;
constexpr uint32_t kMaxSharedVariables = (kSharedWindowEnd - kSharedWindowStart) / kSharedSpacing;

// Nothing can be read or written at a function's address.
constexpr uint64_t kFunctionWindowStart = 0x1000'0000'0000;

// Linux maps nothing here by default, so host code that dereferences a device pointer faults.
constexpr uint64_t kGlobalWindowStart = 0x2000'0000'0000;
constexpr uint64_t kGlobalWindowEnd = 0x4000'0000'0000;
constexpr uint64_t kGlobalSpacing = 1 << 25;

// Where Linux puts a program, its heap and its stack.
constexpr uint64_t kHostWindowStart = 0x5000'0000'0000;
constexpr uint64_t kHostWindowEnd = 0x1'0000'0000'0000;

// A pointer to a local variable encodes which variable it is, so that its bounds can be checked:
// the depth of its call, and its index among that function's locals. The rest of the address is an
// offset into the call's frame.
constexpr uint64_t kVariableWindowStart = uint64_t{1} << 60;
constexpr uint64_t kVariableSpacing = uint64_t{1} << 36;
constexpr uint64_t kMaxLocalVariables = 1 << 12;
constexpr uint64_t kVariableWindowEnd =
    kVariableWindowStart + (kVariableSpacing * kMaxLocalVariables << 11);

constexpr uint64_t frame_address_for(uint32_t depth, uint32_t variable) {
  return kVariableWindowStart + (depth * kMaxLocalVariables + variable) * kVariableSpacing +
         kVariableSpacing / 2;
}

constexpr uint64_t shared_address(uint32_t variable) {
  return kSharedWindowStart + variable * kSharedSpacing + kSharedSpacing / 2;
}

constexpr uint64_t round_up(uint64_t value, uint64_t step) {
  return (value + step - 1) / step * step;
}

// What unset registers and shared memory hold: NaN as a float, -1 as an integer.
constexpr uint64_t kPoison = ~uint64_t{0};

}  // namespace warplab::sim
