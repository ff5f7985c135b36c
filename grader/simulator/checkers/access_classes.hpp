// The classes of access that the race detector tells apart, and which pairs of them conflict. Two
// conflicting accesses to one byte are a race unless one happens before the other.
#pragma once

#include "simulator/exec/observer.hpp"

namespace warplab::sim {

// The predicates below depend on this order.
enum AccessClass : uint8_t {
  kRead,
  kCasFirstGuess,  // the plain read before a compare-and-swap loop, which corrects a stale value
  kReadBeforeCas,  // any other plain read that leads to a compare-and-swap
  kWrite,
  kVolatileWrite,
  kAtomicRead,
  kAtomicWrite,
  kPollingRead,      // an atomic or volatile read that decides when a loop ends
  kPollingWrite,     // an atomic update that does so, such as the swap of a spin lock
  kBlockAtomicRead,  // atomic only among the threads of one block
  kBlockAtomicWrite,
  kOverwritten,  // a plain write whose value a later write has changed
  kAccessClassCount,
};

constexpr bool is_plain_write(AccessClass c) { return c == kWrite || c == kVolatileWrite; }
constexpr bool is_plain_read(AccessClass c) { return c <= kReadBeforeCas; }
constexpr bool is_atomic(AccessClass c) { return c >= kAtomicRead && c <= kBlockAtomicWrite; }
constexpr bool is_block_scoped(AccessClass c) {
  return c == kBlockAtomicRead || c == kBlockAtomicWrite;
}
constexpr bool polls(AccessClass c) { return c == kPollingRead || c == kPollingWrite; }
constexpr bool writes(AccessClass c) {
  return !is_plain_read(c) && c != kAtomicRead && c != kPollingRead && c != kBlockAtomicRead;
}

enum class Conflict : uint8_t { kNever, kAcrossBlocks, kAlways };

constexpr Conflict conflict_between(AccessClass earlier, AccessClass later) {
  if (earlier == kOverwritten) return is_plain_write(later) ? Conflict::kAlways : Conflict::kNever;
  if (!writes(earlier) && !writes(later)) return Conflict::kNever;
  // A volatile flag that a loop polls is treated as an atomic.
  if ((earlier == kVolatileWrite && polls(later)) || (later == kVolatileWrite && polls(earlier))) {
    return Conflict::kNever;
  }
  if ((earlier == kCasFirstGuess && later == kPollingWrite) ||
      (later == kCasFirstGuess && earlier == kPollingWrite)) {
    return Conflict::kNever;
  }
  if (!is_atomic(earlier) || !is_atomic(later)) return Conflict::kAlways;
  return is_block_scoped(earlier) || is_block_scoped(later) ? Conflict::kAcrossBlocks
                                                            : Conflict::kNever;
}

// For each class, a mask of the classes that it may conflict with.
constexpr auto kConflicting = [] {
  std::array<uint32_t, kAccessClassCount> classes = {};
  for (uint8_t later = 0; later < kOverwritten; ++later) {
    for (uint8_t earlier = 0; earlier < kOverwritten; ++earlier) {
      if (conflict_between(AccessClass{earlier}, AccessClass{later}) != Conflict::kNever)
        classes[later] |= 1U << earlier;
    }
  }
  return classes;
}();

inline bool is_swap(const Instruction& access) {
  return access.opcode == Opcode::kSwap || access.opcode == Opcode::kCompareAndSwap;
}

// Whether the thread uses the value that an atomic reads. If it does not, it acquires nothing.
inline bool observes(const Access& access) {
  return access.instruction.op != Op::kStore && access.step.frame->uses_of(access.instruction).used;
}

inline AccessClass class_of(const Access& access) {
  const Ordering& ordering = access.instruction.ordering;
  const bool reads_only = access.instruction.op == Op::kLoad;
  const auto read = [&] {
    return access.step.frame->uses_of(access.instruction).decides_compare_and_swap ? kReadBeforeCas
                                                                                   : kRead;
  };
  if (!ordering.atomic && !ordering.is_volatile) {
    return !reads_only ? kWrite : access.instruction.uses.seeds_loop ? kCasFirstGuess : read();
  }

  const bool decides_loop = access.step.frame->uses_of(access.instruction).decides_loop;
  if (!ordering.atomic) return !reads_only ? kVolatileWrite : decides_loop ? kPollingRead : read();
  if (ordering.scope == Scope::kBlock && access.region.space != Space::kShared) {
    return reads_only ? kBlockAtomicRead : kBlockAtomicWrite;
  }
  if (decides_loop) return reads_only ? kPollingRead : kPollingWrite;
  return reads_only ? kAtomicRead : kAtomicWrite;
}

}  // namespace warplab::sim
