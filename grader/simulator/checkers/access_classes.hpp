// The classes of access that the race rule tells apart, and which of them conflict.
#pragma once

#include "simulator/exec/observer.hpp"

namespace warplab::sim {

enum AccessClass : uint8_t {
  kRead,
  kFirstGuess,  // the plain read before a compare-and-swap loop, which corrects a stale value
  kLook,        // any other plain read that leads to a compare-and-swap
  kWrite,
  kVolatileWrite,
  kAtomicRead,
  kAtomicWrite,
  kPollingRead,  // atomic or volatile, and it decides a loop's exit
  kPollingWrite,
  kBlockAtomicRead,  // atomic only among the threads of one block
  kBlockAtomicWrite,
  kOverwritten,  // a plain write whose value another has since replaced
  kAccessClassCount,
};

constexpr bool is_plain_write(AccessClass c) { return c == kWrite || c == kVolatileWrite; }
constexpr bool is_plain_read(AccessClass c) { return c <= kLook; }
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
  if ((earlier == kVolatileWrite && polls(later)) || (later == kVolatileWrite && polls(earlier))) {
    return Conflict::kNever;
  }
  if ((earlier == kFirstGuess && later == kPollingWrite) ||
      (later == kFirstGuess && earlier == kPollingWrite)) {
    return Conflict::kNever;
  }
  if (!is_atomic(earlier) || !is_atomic(later)) return Conflict::kAlways;
  return is_block_scoped(earlier) || is_block_scoped(later) ? Conflict::kAcrossBlocks
                                                            : Conflict::kNever;
}

// For each class, a bit for each earlier one that it may conflict with.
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

// An atomic's value that nobody looks at tells the thread nothing.
inline bool observes(const Access& access) {
  return access.instruction.op != Op::kStore && access.step.frame->uses_of(access.instruction).used;
}

inline AccessClass class_of(const Access& access) {
  const Ordering& ordering = access.instruction.ordering;
  const bool reads_only = access.instruction.op == Op::kLoad;
  const auto read = [&] {
    return access.step.frame->uses_of(access.instruction).precedes_swap ? kLook : kRead;
  };
  if (!ordering.atomic && !ordering.is_volatile) {
    return !reads_only ? kWrite : access.instruction.uses.seeds_loop ? kFirstGuess : read();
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
