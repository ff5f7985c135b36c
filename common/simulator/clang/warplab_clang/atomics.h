// Atomic functions and fences, at block, device and system scope.
#pragma once

#define WARPLAB_ATOMIC(name, op, Type, reg)                                                        \
  WARPLAB_BUILTIN Type name(Type* address, Type value) {                                           \
    Type old;                                                                                      \
    asm volatile("atom" op " %0, [%1], %2;" : "=" reg(old) : "l"(address), reg(value) : "memory"); \
    return old;                                                                                    \
  }

// clang never unrolls a loop of unknown length that holds inline assembly, whereas nvcc does unroll
// a loop of atomic additions. So the optimised build, whose speed is modelled, adds integers with a
// built-in function.
#ifdef __OPTIMIZE__
#define WARPLAB_ADD(name, op, Type, reg)                                                      \
  WARPLAB_BUILTIN Type name(Type* address, Type value) {                                      \
    return __atomic_fetch_add(static_cast<volatile Type*>(address), value, __ATOMIC_RELAXED); \
  }
#else
#define WARPLAB_ADD WARPLAB_ATOMIC
#endif
#define WARPLAB_ADD_block WARPLAB_ATOMIC
#define WARPLAB_ADD_system WARPLAB_ATOMIC

#define WARPLAB_CAS(name, op, Type, reg)                                \
  WARPLAB_BUILTIN Type name(Type* address, Type expected, Type value) { \
    Type old;                                                           \
    asm volatile("atom" op " %0, [%1], %2, %3;"                         \
                 : "=" reg(old)                                         \
                 : "l"(address), reg(expected), reg(value)              \
                 : "memory");                                           \
    return old;                                                         \
  }

#define WARPLAB_INTEGER_ATOMICS(suffix, scope, Type, sign, bits, reg)   \
  WARPLAB_ATOMIC(atomicExch##suffix, scope ".exch.b" bits, Type, reg)   \
  WARPLAB_ATOMIC(atomicMin##suffix, scope ".min." sign bits, Type, reg) \
  WARPLAB_ATOMIC(atomicMax##suffix, scope ".max." sign bits, Type, reg) \
  WARPLAB_ATOMIC(atomicAnd##suffix, scope ".and.b" bits, Type, reg)     \
  WARPLAB_ATOMIC(atomicOr##suffix, scope ".or.b" bits, Type, reg)       \
  WARPLAB_ATOMIC(atomicXor##suffix, scope ".xor.b" bits, Type, reg)     \
  WARPLAB_CAS(atomicCAS##suffix, scope ".cas.b" bits, Type, reg)        \
  WARPLAB_ADD##suffix(atomicAdd##suffix, scope ".add.u" bits, Type, reg)

// Only the overloads that CUDA has, so that what builds here also builds for a GPU.
#define WARPLAB_ATOMICS(suffix, scope)                                            \
  WARPLAB_INTEGER_ATOMICS(suffix, scope, int, "s", "32", "r")                     \
  WARPLAB_INTEGER_ATOMICS(suffix, scope, unsigned, "u", "32", "r")                \
  WARPLAB_INTEGER_ATOMICS(suffix, scope, unsigned long long, "u", "64", "l")      \
  WARPLAB_ATOMIC(atomicMin##suffix, scope ".min.s64", long long, "l")             \
  WARPLAB_ATOMIC(atomicMax##suffix, scope ".max.s64", long long, "l")             \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.f32", float, "f")                 \
  WARPLAB_ATOMIC(atomicAdd##suffix, scope ".add.f64", double, "d")                \
  WARPLAB_ATOMIC(atomicExch##suffix, scope ".exch.b32", float, "f")               \
  WARPLAB_ATOMIC(atomicInc##suffix, scope ".inc.u32", unsigned, "r")              \
  WARPLAB_ATOMIC(atomicDec##suffix, scope ".dec.u32", unsigned, "r")              \
  WARPLAB_CAS(atomicCAS##suffix, scope ".cas.b16", unsigned short, "h")           \
  WARPLAB_BUILTIN int atomicSub##suffix(int* address, int value) {                \
    return atomicAdd##suffix(address, static_cast<int>(0u - value));              \
  }                                                                               \
  WARPLAB_BUILTIN unsigned atomicSub##suffix(unsigned* address, unsigned value) { \
    return atomicAdd##suffix(address, 0u - value);                                \
  }

WARPLAB_ATOMICS(, "")
WARPLAB_ATOMICS(_block, ".cta")
WARPLAB_ATOMICS(_system, ".sys")

WARPLAB_BUILTIN void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
WARPLAB_BUILTIN void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
WARPLAB_BUILTIN void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }
