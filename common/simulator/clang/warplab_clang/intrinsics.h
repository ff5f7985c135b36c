// Barriers, integer, bit and floating-point intrinsics, and cache-hinted accesses.
#pragma once

#include <warplab_clang/one_instruction.h>

// clang's built-in barrier is not used, since clang 14 moves loads of a __shared__ scalar across
// it.
WARPLAB_BUILTIN void warplab_syncthreads() { asm volatile("bar.sync 0;" ::: "memory"); }
#define __syncthreads warplab_syncthreads

#define WARPLAB_COUNTING_BARRIER(name, ptx)                        \
  WARPLAB_BUILTIN int name(int vote) {                             \
    int result;                                                    \
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; " ptx " }" \
                 : "=r"(result)                                    \
                 : "r"(vote)                                       \
                 : "memory");                                      \
    return result;                                                 \
  }
WARPLAB_COUNTING_BARRIER(__syncthreads_count, "bar.red.popc.u32 %0, 0, p;")
WARPLAB_COUNTING_BARRIER(__syncthreads_and, "bar.red.and.pred p, 0, p; selp.s32 %0, 1, 0, p;")
WARPLAB_COUNTING_BARRIER(__syncthreads_or, "bar.red.or.pred p, 0, p; selp.s32 %0, 1, 0, p;")

WARPLAB_UNARY(int, __popc, unsigned, "popc.b32", "r", "r")
WARPLAB_UNARY(int, __popcll, unsigned long long, "popc.b64", "r", "l")
WARPLAB_UNARY(int, __clz, int, "clz.b32", "r", "r")
WARPLAB_UNARY(int, __clzll, long long, "clz.b64", "r", "l")
WARPLAB_UNARY(unsigned, __brev, unsigned, "brev.b32", "r", "r")
WARPLAB_UNARY(unsigned long long, __brevll, unsigned long long, "brev.b64", "l", "l")
WARPLAB_BUILTIN int __ffs(int a) { return 32 - __clz(static_cast<int>(a & (0u - a))); }
WARPLAB_BUILTIN int __ffsll(long long a) {
  return 64 - __clzll(static_cast<long long>(a & (0ull - a)));
}

WARPLAB_BINARY(int, __mul24, "mul24.lo.s32", "r")
WARPLAB_BINARY(unsigned, __umul24, "mul24.lo.u32", "r")
WARPLAB_BINARY(int, __mulhi, "mul.hi.s32", "r")
WARPLAB_BINARY(unsigned, __umulhi, "mul.hi.u32", "r")
WARPLAB_BINARY(long long, __mul64hi, "mul.hi.s64", "l")
WARPLAB_BINARY(unsigned long long, __umul64hi, "mul.hi.u64", "l")
WARPLAB_BUILTIN unsigned __sad(int a, int b, unsigned sum) {
  asm("sad.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}
WARPLAB_TERNARY(unsigned, __usad, "sad.u32", "r")
WARPLAB_TERNARY(int, __dp4a, "dp4a.s32.s32", "r")
WARPLAB_TERNARY(unsigned, __dp4a, "dp4a.u32.u32", "r")
WARPLAB_TERNARY(int, __dp2a_lo, "dp2a.lo.s32.s32", "r")
WARPLAB_TERNARY(unsigned, __dp2a_lo, "dp2a.lo.u32.u32", "r")
WARPLAB_TERNARY(int, __dp2a_hi, "dp2a.hi.s32.s32", "r")
WARPLAB_TERNARY(unsigned, __dp2a_hi, "dp2a.hi.u32.u32", "r")

// Averages, rounded down or up, whose sum cannot overflow.
WARPLAB_BUILTIN int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
WARPLAB_BUILTIN int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
WARPLAB_BUILTIN unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
WARPLAB_BUILTIN unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

WARPLAB_TERNARY(unsigned, __funnelshift_lc, "shf.l.clamp.b32", "r")
WARPLAB_TERNARY(unsigned, __funnelshift_rc, "shf.r.clamp.b32", "r")
WARPLAB_TERNARY(unsigned, __funnelshift_l, "shf.l.wrap.b32", "r")
WARPLAB_TERNARY(unsigned, __funnelshift_r, "shf.r.wrap.b32", "r")
WARPLAB_TERNARY(unsigned, warplab_permute_bytes, "prmt.b32", "r")
WARPLAB_BUILTIN unsigned __byte_perm(unsigned a, unsigned b, unsigned selector) {
  return warplab_permute_bytes(a, b, selector & 0x7777);
}

#define WARPLAB_ROUNDED(mode, ptx)                                            \
  WARPLAB_BINARY(float, __fadd_##mode, "add." ptx ".f32", "f")                \
  WARPLAB_BINARY(float, __fsub_##mode, "sub." ptx ".f32", "f")                \
  WARPLAB_BINARY(float, __fmul_##mode, "mul." ptx ".f32", "f")                \
  WARPLAB_BINARY(float, __fdiv_##mode, "div." ptx ".f32", "f")                \
  WARPLAB_TERNARY(float, __fmaf_##mode, "fma." ptx ".f32", "f")               \
  WARPLAB_UNARY(float, __fsqrt_##mode, float, "sqrt." ptx ".f32", "f", "f")   \
  WARPLAB_UNARY(float, __frcp_##mode, float, "rcp." ptx ".f32", "f", "f")     \
  WARPLAB_BINARY(double, __dadd_##mode, "add." ptx ".f64", "d")               \
  WARPLAB_BINARY(double, __dsub_##mode, "sub." ptx ".f64", "d")               \
  WARPLAB_BINARY(double, __dmul_##mode, "mul." ptx ".f64", "d")               \
  WARPLAB_BINARY(double, __ddiv_##mode, "div." ptx ".f64", "d")               \
  WARPLAB_TERNARY(double, __fma_##mode, "fma." ptx ".f64", "d")               \
  WARPLAB_UNARY(double, __dsqrt_##mode, double, "sqrt." ptx ".f64", "d", "d") \
  WARPLAB_UNARY(double, __drcp_##mode, double, "rcp." ptx ".f64", "d", "d")
WARPLAB_ROUNDED(rn, "rn")
WARPLAB_ROUNDED(rz, "rz")
WARPLAB_ROUNDED(rd, "rm")
WARPLAB_ROUNDED(ru, "rp")
WARPLAB_UNARY(float, __frsqrt_rn, float, "rsqrt.approx.f32", "f", "f")
WARPLAB_UNARY(float, __saturatef, float, "cvt.sat.f32.f32", "f", "f")
WARPLAB_BINARY(float, __fdividef, "div.approx.f32", "f")

#define WARPLAB_HINTED_LOAD(name)            \
  template <typename T>                      \
  WARPLAB_BUILTIN T name(const T* address) { \
    return *address;                         \
  }
WARPLAB_HINTED_LOAD(__ldg)
WARPLAB_HINTED_LOAD(__ldca)
WARPLAB_HINTED_LOAD(__ldcg)
WARPLAB_HINTED_LOAD(__ldcs)
WARPLAB_HINTED_LOAD(__ldlu)
WARPLAB_HINTED_LOAD(__ldcv)

#define WARPLAB_HINTED_STORE(name)                 \
  template <typename T>                            \
  WARPLAB_BUILTIN void name(T* address, T value) { \
    *address = value;                              \
  }
WARPLAB_HINTED_STORE(__stcg)
WARPLAB_HINTED_STORE(__stcs)
WARPLAB_HINTED_STORE(__stwb)
WARPLAB_HINTED_STORE(__stwt)

// On the simulator, an address is the same number in every state space.
#define WARPLAB_SPACE(test, space)                                                             \
  WARPLAB_BUILTIN size_t __cvta_generic_to_##space(const void* pointer) {                      \
    return (size_t)pointer;                                                                    \
  }                                                                                            \
  WARPLAB_BUILTIN void* __cvta_##space##_to_generic(size_t address) { return (void*)address; } \
  WARPLAB_BUILTIN unsigned test(const void* pointer) {                                         \
    unsigned result;                                                                           \
    asm("{ .reg .pred p; isspacep." #space " p, %1; selp.u32 %0, 1, 0, p; }"                   \
        : "=r"(result)                                                                         \
        : "l"(pointer));                                                                       \
    return result;                                                                             \
  }
WARPLAB_SPACE(__isGlobal, global)
WARPLAB_SPACE(__isShared, shared)
WARPLAB_SPACE(__isLocal, local)

WARPLAB_BUILTIN void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" ::"r"(time)); }
WARPLAB_BUILTIN void __trap() { asm volatile("trap;"); }
WARPLAB_BUILTIN void __brkpt() { asm volatile("brkpt;"); }

WARPLAB_BUILTIN long long clock64() {
  long long now;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(now));
  return now;
}
static WARPLAB_BUILTIN clock_t clock() { return clock64(); }
