// Atomic operations on unsigned words, as the PTX instructions that an NVIDIA card runs. Each names
// its order and its scope, as in ld.acquire.gpu, and that is what the race checker reads.
#pragma once

#include <warplab_atomic/orders.hpp>

// Emits `before`, the name of kScope, and `after`. The rest are the operands of the asm statement.
#define WARPLAB_SCOPED(before, after, ...)                    \
  if constexpr (kScope == cuda::thread_scope_system) {        \
    asm volatile(before ".sys" after __VA_ARGS__ : "memory"); \
  } else if constexpr (kScope == cuda::thread_scope_device) { \
    asm volatile(before ".gpu" after __VA_ARGS__ : "memory"); \
  } else {                                                    \
    asm volatile(before ".cta" after __VA_ARGS__ : "memory"); \
  }

// Emits an `atom` with the given `order`.
#define WARPLAB_ATOM(after, ...)                                   \
  if (order == cuda::memory_order_relaxed) {                       \
    WARPLAB_SCOPED("atom.relaxed", after, __VA_ARGS__)             \
  } else if (order == cuda::memory_order_release) {                \
    WARPLAB_SCOPED("atom.release", after, __VA_ARGS__)             \
  } else if (order == cuda::memory_order_acq_rel) {                \
    WARPLAB_SCOPED("atom.acq_rel", after, __VA_ARGS__)             \
  } else {                                                         \
    if (order == cuda::memory_order_seq_cst) fence<kScope>(order); \
    WARPLAB_SCOPED("atom.acquire", after, __VA_ARGS__)             \
  }

#define WARPLAB_UPDATE(update, instruction, reg)                                       \
  if constexpr (kUpdate == Update::update) {                                           \
    WARPLAB_ATOM(instruction " %0, [%1], %2;", : "=" reg(old) : "l"(word), reg(value)) \
  }

// `Register` holds a `Word`, and `reg` is its asm constraint.
#define WARPLAB_LOAD_AND_STORE(Word, bits, Register, reg)                                \
  template <cuda::thread_scope kScope>                                                   \
  WARPLAB_ATOMIC_FUNCTION Word load(Word* word, cuda::memory_order order) {              \
    Register value;                                                                      \
    if (order == cuda::memory_order_seq_cst) fence<kScope>(order);                       \
    if (order == cuda::memory_order_relaxed) {                                           \
      WARPLAB_SCOPED("ld.relaxed", ".u" bits " %0, [%1];", : "=" reg(value) : "l"(word)) \
    } else {                                                                             \
      WARPLAB_SCOPED("ld.acquire", ".u" bits " %0, [%1];", : "=" reg(value) : "l"(word)) \
    }                                                                                    \
    return static_cast<Word>(value);                                                     \
  }                                                                                      \
  template <cuda::thread_scope kScope>                                                   \
  WARPLAB_ATOMIC_FUNCTION void store(Word* word, Word value, cuda::memory_order order) { \
    const Register wide = value;                                                         \
    if (order == cuda::memory_order_seq_cst) fence<kScope>(order);                       \
    if (order == cuda::memory_order_release) {                                           \
      WARPLAB_SCOPED("st.release", ".u" bits " [%0], %1;", : : "l"(word), reg(wide))     \
    } else {                                                                             \
      WARPLAB_SCOPED("st.relaxed", ".u" bits " [%0], %1;", : : "l"(word), reg(wide))     \
    }                                                                                    \
  }

// Both functions return what the word held before.
#define WARPLAB_READ_MODIFY_WRITE(Word, bits, reg)                                        \
  template <Update kUpdate, cuda::thread_scope kScope>                                    \
  WARPLAB_ATOMIC_FUNCTION Word update(Word* word, Word value, cuda::memory_order order) { \
    Word old;                                                                             \
    WARPLAB_UPDATE(kExchange, ".exch.b" bits, reg)                                        \
    WARPLAB_UPDATE(kAdd, ".add.u" bits, reg)                                              \
    WARPLAB_UPDATE(kAnd, ".and.b" bits, reg)                                              \
    WARPLAB_UPDATE(kOr, ".or.b" bits, reg)                                                \
    WARPLAB_UPDATE(kXor, ".xor.b" bits, reg)                                              \
    WARPLAB_UPDATE(kSignedMin, ".min.s" bits, reg)                                        \
    WARPLAB_UPDATE(kSignedMax, ".max.s" bits, reg)                                        \
    WARPLAB_UPDATE(kUnsignedMin, ".min.u" bits, reg)                                      \
    WARPLAB_UPDATE(kUnsignedMax, ".max.u" bits, reg)                                      \
    WARPLAB_UPDATE(kFloatAdd, ".add.f" bits, reg)                                         \
    return old;                                                                           \
  }                                                                                       \
  template <cuda::thread_scope kScope>                                                    \
  WARPLAB_ATOMIC_FUNCTION Word compare_and_swap(Word* word, Word expected, Word value,    \
                                                cuda::memory_order order) {               \
    Word old;                                                                             \
    WARPLAB_ATOM(".cas.b" bits " %0, [%1], %2, %3;",                                      \
                 : "=" reg(old)                                                           \
                 : "l"(word), reg(expected), reg(value))                                  \
    return old;                                                                           \
  }

namespace warplab_atomic {

// An operation with the order seq_cst is this fence, and then a weaker operation.
template <cuda::thread_scope kScope>
WARPLAB_ATOMIC_FUNCTION void fence(cuda::memory_order order) {
  if (order == cuda::memory_order_seq_cst) {
    WARPLAB_SCOPED("fence.sc", ";", : :)
  } else if (order != cuda::memory_order_relaxed) {
    WARPLAB_SCOPED("fence.acq_rel", ";", : :)
  }
}

WARPLAB_LOAD_AND_STORE(unsigned char, "8", unsigned, "r")
WARPLAB_LOAD_AND_STORE(unsigned short, "16", unsigned, "r")
WARPLAB_LOAD_AND_STORE(unsigned, "32", unsigned, "r")
WARPLAB_LOAD_AND_STORE(unsigned long long, "64", unsigned long long, "l")
WARPLAB_READ_MODIFY_WRITE(unsigned, "32", "r")
WARPLAB_READ_MODIFY_WRITE(unsigned long long, "64", "l")

}  // namespace warplab_atomic
