// Barriers, integer, bit and conversion intrinsics, and cache-hinted accesses.
#pragma once

// Not clang's built-in one: clang 14 moves loads of a __shared__ scalar across that.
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

// A function that is one PTX instruction. `out` and `in` are the asm register classes.
#define WARPLAB_UNARY(Result, name, Type, ptx, out, in) \
  WARPLAB_BUILTIN Result name(Type a) {                 \
    Result result;                                      \
    asm(ptx " %0, %1;" : "=" out(result) : in(a));      \
    return result;                                      \
  }
#define WARPLAB_BINARY(Type, name, ptx, reg)                    \
  WARPLAB_BUILTIN Type name(Type a, Type b) {                   \
    Type result;                                                \
    asm(ptx " %0, %1, %2;" : "=" reg(result) : reg(a), reg(b)); \
    return result;                                              \
  }
#define WARPLAB_TERNARY(Type, name, ptx, reg)                               \
  WARPLAB_BUILTIN Type name(Type a, Type b, Type c) {                       \
    Type result;                                                            \
    asm(ptx " %0, %1, %2, %3;" : "=" reg(result) : reg(a), reg(b), reg(c)); \
    return result;                                                          \
  }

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
WARPLAB_TERNARY(unsigned, __funnelshift_l, "shf.l.wrap.b32", "r")
WARPLAB_TERNARY(unsigned, __funnelshift_r, "shf.r.wrap.b32", "r")
WARPLAB_TERNARY(unsigned, warplab_permute_bytes, "prmt.b32", "r")
WARPLAB_BUILTIN unsigned __byte_perm(unsigned a, unsigned b, unsigned selector) {
  return warplab_permute_bytes(a, b, selector & 0x7777);
}

WARPLAB_UNARY(int, __float_as_int, float, "mov.b32", "r", "f")
WARPLAB_UNARY(unsigned, __float_as_uint, float, "mov.b32", "r", "f")
WARPLAB_UNARY(float, __int_as_float, int, "mov.b32", "f", "r")
WARPLAB_UNARY(float, __uint_as_float, unsigned, "mov.b32", "f", "r")
WARPLAB_UNARY(long long, __double_as_longlong, double, "mov.b64", "l", "d")
WARPLAB_UNARY(double, __longlong_as_double, long long, "mov.b64", "d", "l")
WARPLAB_UNARY(int, __float2int_rn, float, "cvt.rni.s32.f32", "r", "f")
WARPLAB_UNARY(int, __float2int_rz, float, "cvt.rzi.s32.f32", "r", "f")
WARPLAB_UNARY(int, __float2int_rd, float, "cvt.rmi.s32.f32", "r", "f")
WARPLAB_UNARY(int, __float2int_ru, float, "cvt.rpi.s32.f32", "r", "f")
WARPLAB_UNARY(unsigned, __float2uint_rn, float, "cvt.rni.u32.f32", "r", "f")
WARPLAB_UNARY(unsigned, __float2uint_rz, float, "cvt.rzi.u32.f32", "r", "f")
WARPLAB_UNARY(int, __double2int_rn, double, "cvt.rni.s32.f64", "r", "d")
WARPLAB_UNARY(int, __double2int_rz, double, "cvt.rzi.s32.f64", "r", "d")
WARPLAB_UNARY(float, __double2float_rn, double, "cvt.rn.f32.f64", "f", "d")
WARPLAB_UNARY(float, __frsqrt_rn, float, "rsqrt.approx.f32", "f", "f")
WARPLAB_UNARY(float, __int2float_rn, int, "cvt.rn.f32.s32", "f", "r")
WARPLAB_UNARY(float, __uint2float_rn, unsigned, "cvt.rn.f32.u32", "f", "r")
WARPLAB_UNARY(float, __saturatef, float, "cvt.sat.f32.f32", "f", "f")
WARPLAB_UNARY(float, __fsqrt_rn, float, "sqrt.rn.f32", "f", "f")
WARPLAB_UNARY(float, __frcp_rn, float, "rcp.rn.f32", "f", "f")
WARPLAB_BINARY(float, __fadd_rn, "add.rn.f32", "f")
WARPLAB_BINARY(float, __fsub_rn, "sub.rn.f32", "f")
WARPLAB_BINARY(float, __fmul_rn, "mul.rn.f32", "f")
WARPLAB_BINARY(float, __fdiv_rn, "div.rn.f32", "f")
WARPLAB_BINARY(float, __fdividef, "div.approx.f32", "f")
WARPLAB_BINARY(double, __dadd_rn, "add.rn.f64", "d")
WARPLAB_BINARY(double, __dmul_rn, "mul.rn.f64", "d")
WARPLAB_TERNARY(float, __fmaf_rn, "fma.rn.f32", "f")

WARPLAB_BUILTIN int __double2loint(double a) { return static_cast<int>(__double_as_longlong(a)); }
WARPLAB_BUILTIN int __double2hiint(double a) {
  return static_cast<int>(__double_as_longlong(a) >> 32);
}
WARPLAB_BUILTIN double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<unsigned long long>(high) << 32 |
                              static_cast<unsigned>(low));
}

#define WARPLAB_HINTED_LOAD(name)            \
  template <typename T>                      \
  WARPLAB_BUILTIN T name(const T* address) { \
    return *address;                         \
  }
WARPLAB_HINTED_LOAD(__ldg)
WARPLAB_HINTED_LOAD(__ldca)
WARPLAB_HINTED_LOAD(__ldcg)
WARPLAB_HINTED_LOAD(__ldcs)

#define WARPLAB_HINTED_STORE(name)                 \
  template <typename T>                            \
  WARPLAB_BUILTIN void name(T* address, T value) { \
    *address = value;                              \
  }
WARPLAB_HINTED_STORE(__stcg)
WARPLAB_HINTED_STORE(__stcs)

WARPLAB_BUILTIN void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" ::"r"(time)); }
WARPLAB_BUILTIN void __trap() { asm volatile("trap;"); }

WARPLAB_BUILTIN long long clock64() {
  long long now;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(now));
  return now;
}
static WARPLAB_BUILTIN clock_t clock() { return clock64(); }
