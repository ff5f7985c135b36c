// A 16-bit floating-point type and its pair, with their arithmetic and conversions. cuda_fp16.h and
// cuda_bf16.h each include this once, after defining the macros that it undefines at its end.
#include <warplab_clang/small_float_bits.h>

struct alignas(2) WARPLAB_RAW(_raw) {
  unsigned short x;
};

struct alignas(4) WARPLAB_RAW(2_raw) {
  unsigned short x, y;
};

struct WARPLAB_T {
  WARPLAB_T() = default;
  WARPLAB_HD WARPLAB_T(WARPLAB_RAW(_raw) raw) : bits(raw.x) {}
  WARPLAB_HD operator WARPLAB_RAW(_raw)() const volatile { return {bits}; }

  // As in the toolkit, a volatile number is read and written by way of its raw bits.
  WARPLAB_HD WARPLAB_T& operator=(WARPLAB_RAW(_raw) raw) { return *this = WARPLAB_T(raw); }
  WARPLAB_HD void operator=(WARPLAB_RAW(_raw) raw) volatile { bits = raw.x; }

#ifdef __CUDA_ARCH__
  WARPLAB_HD WARPLAB_T(double value) {
    asm("cvt.rn." WARPLAB_PTX_TYPE ".f64 %0, %1;" : "=h"(bits) : "d"(value));
  }
  WARPLAB_HD operator float() const {
    float value;
    asm("cvt.f32." WARPLAB_PTX_TYPE " %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
#else
  using Format = warplab_sim::SmallFloat<WARPLAB_FRACTION_BITS>;
  WARPLAB_HD WARPLAB_T(double value) : bits(Format::bits_of(value)) {}
  WARPLAB_HD operator float() const { return Format::value_of(bits); }
#endif

  unsigned short bits;
};

struct alignas(4) WARPLAB_T2 {
  WARPLAB_T2() = default;
  WARPLAB_HD WARPLAB_T2(WARPLAB_T low, WARPLAB_T high) : x(low), y(high) {}
  WARPLAB_HD WARPLAB_T2(WARPLAB_RAW(2_raw) raw)
      : x(WARPLAB_RAW(_raw){raw.x}), y(WARPLAB_RAW(_raw){raw.y}) {}
  WARPLAB_HD operator WARPLAB_RAW(2_raw)() const { return {x.bits, y.bits}; }

  WARPLAB_T x, y;
};

// For halves, WARPLAB_NAMED(__float2, _rn) is __float2half_rn.
WARPLAB_HD WARPLAB_T WARPLAB_NAMED(__float2, )(float a) { return a; }
WARPLAB_HD WARPLAB_T WARPLAB_NAMED(__double2, )(double a) { return a; }
WARPLAB_HD float WARPLAB_NAMED(__, 2float)(WARPLAB_T a) { return a; }
WARPLAB_HD unsigned short WARPLAB_NAMED(__, _as_ushort)(WARPLAB_T a) { return a.bits; }
WARPLAB_HD short WARPLAB_NAMED(__, _as_short)(WARPLAB_T a) { return a.bits; }
WARPLAB_HD WARPLAB_T WARPLAB_NAMED(__ushort_as_, )(unsigned short bits) {
  return WARPLAB_RAW(_raw){bits};
}
WARPLAB_HD WARPLAB_T WARPLAB_NAMED(__short_as_, )(short bits) {
  return WARPLAB_NAMED(__ushort_as_, )(bits);
}

#define WARPLAB_HALF_FROM(Type, name, ptx, reg)       \
  WARPLAB_BUILTIN WARPLAB_T name(Type a) {            \
    unsigned short bits;                              \
    asm("cvt." ptx " %0, %1;" : "=h"(bits) : reg(a)); \
    return WARPLAB_RAW(_raw){bits};                   \
  }
#define WARPLAB_HALF_SOURCE(Type, name, ptx, reg)                                    \
  WARPLAB_HD WARPLAB_T WARPLAB_NAMED(name, _rn)(Type a) { return a; }                \
  WARPLAB_HALF_FROM(Type, WARPLAB_NAMED(name, _rz), "rz." WARPLAB_PTX_TYPE ptx, reg) \
  WARPLAB_HALF_FROM(Type, WARPLAB_NAMED(name, _rd), "rm." WARPLAB_PTX_TYPE ptx, reg) \
  WARPLAB_HALF_FROM(Type, WARPLAB_NAMED(name, _ru), "rp." WARPLAB_PTX_TYPE ptx, reg)
#define WARPLAB_HALF_TO(Type, name, round)               \
  WARPLAB_HD Type WARPLAB_NAMED(__, name)(WARPLAB_T a) { \
    return warplab_sim::saturated<Type>(round(a));       \
  }
#define WARPLAB_HALF_INTEGER(Type, name, ptx, reg) \
  WARPLAB_HALF_SOURCE(Type, __##name##2, ptx, reg) \
  WARPLAB_HALF_TO(Type, 2##name##_rn, rintf)       \
  WARPLAB_HALF_TO(Type, 2##name##_rz, truncf)      \
  WARPLAB_HALF_TO(Type, 2##name##_rd, floorf)      \
  WARPLAB_HALF_TO(Type, 2##name##_ru, ceilf)
WARPLAB_HALF_SOURCE(float, __float2, ".f32", "f")
WARPLAB_HALF_INTEGER(short, short, ".s16", "h")
WARPLAB_HALF_INTEGER(unsigned short, ushort, ".u16", "h")
WARPLAB_HALF_INTEGER(int, int, ".s32", "r")
WARPLAB_HALF_INTEGER(unsigned, uint, ".u32", "r")
WARPLAB_HALF_INTEGER(long long, ll, ".s64", "l")
WARPLAB_HALF_INTEGER(unsigned long long, ull, ".u64", "l")

WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(make_, 2)(WARPLAB_T low, WARPLAB_T high) { return {low, high}; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__halves2, 2)(WARPLAB_T low, WARPLAB_T high) {
  return {low, high};
}
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__float2, 2_rn)(float a) { return {a, a}; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
WARPLAB_HD float2 WARPLAB_NAMED(__, 22float2)(WARPLAB_T2 a) { return {a.x, a.y}; }
WARPLAB_HD WARPLAB_T WARPLAB_NAMED(__low2, )(WARPLAB_T2 a) { return a.x; }
WARPLAB_HD WARPLAB_T WARPLAB_NAMED(__high2, )(WARPLAB_T2 a) { return a.y; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__low2, 2)(WARPLAB_T2 a) { return {a.x, a.x}; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__high2, 2)(WARPLAB_T2 a) { return {a.y, a.y}; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__lows2, 2)(WARPLAB_T2 a, WARPLAB_T2 b) { return {a.x, b.x}; }
WARPLAB_HD WARPLAB_T2 WARPLAB_NAMED(__highs2, 2)(WARPLAB_T2 a, WARPLAB_T2 b) { return {a.y, b.y}; }
WARPLAB_HD WARPLAB_T2 __lowhigh2highlow(WARPLAB_T2 a) { return {a.y, a.x}; }
WARPLAB_HD float __low2float(WARPLAB_T2 a) { return a.x; }
WARPLAB_HD float __high2float(WARPLAB_T2 a) { return a.y; }

// These compute in float and then round to 16 bits. A float has enough digits that rounding twice
// gives the same result as rounding once.
#define WARPLAB_HALF_ARITHMETIC(op, name, name_for_pairs)                                     \
  WARPLAB_HD WARPLAB_T operator op(WARPLAB_T a, WARPLAB_T b) { return float(a) op float(b); } \
  WARPLAB_HD WARPLAB_T2 operator op(WARPLAB_T2 a, WARPLAB_T2 b) {                             \
    return {a.x op b.x, a.y op b.y};                                                          \
  }                                                                                           \
  WARPLAB_HD WARPLAB_T& operator op##=(WARPLAB_T& a, WARPLAB_T b) { return a = a op b; }      \
  WARPLAB_HD WARPLAB_T2& operator op##=(WARPLAB_T2& a, WARPLAB_T2 b) { return a = a op b; }   \
  WARPLAB_HD WARPLAB_T name(WARPLAB_T a, WARPLAB_T b) { return a op b; }                      \
  WARPLAB_HD WARPLAB_T2 name_for_pairs(WARPLAB_T2 a, WARPLAB_T2 b) { return a op b; }
WARPLAB_HALF_ARITHMETIC(+, __hadd, __hadd2)
WARPLAB_HALF_ARITHMETIC(-, __hsub, __hsub2)
WARPLAB_HALF_ARITHMETIC(*, __hmul, __hmul2)
WARPLAB_HALF_ARITHMETIC(/, __hdiv, __h2div)

#define WARPLAB_HALF_VARIANTS(name)                                                      \
  WARPLAB_HD WARPLAB_T name##_rn(WARPLAB_T a, WARPLAB_T b) { return name(a, b); }        \
  WARPLAB_HD WARPLAB_T2 name##2_rn(WARPLAB_T2 a, WARPLAB_T2 b) { return name##2(a, b); } \
  WARPLAB_BUILTIN WARPLAB_T name##_sat(WARPLAB_T a, WARPLAB_T b) {                       \
    return __saturatef(name(a, b));                                                      \
  }                                                                                      \
  WARPLAB_BUILTIN WARPLAB_T2 name##2_sat(WARPLAB_T2 a, WARPLAB_T2 b) {                   \
    return {name##_sat(a.x, b.x), name##_sat(a.y, b.y)};                                 \
  }
WARPLAB_HALF_VARIANTS(__hadd)
WARPLAB_HALF_VARIANTS(__hsub)
WARPLAB_HALF_VARIANTS(__hmul)

#define WARPLAB_HALF_STEP(Type, op, ...)                                   \
  WARPLAB_HD Type& operator op(Type& a) { return a += Type(__VA_ARGS__); } \
  WARPLAB_HD Type operator op(Type& a, int) {                              \
    const Type old = a;                                                    \
    op a;                                                                  \
    return old;                                                            \
  }
WARPLAB_HALF_STEP(WARPLAB_T, ++, 1)
WARPLAB_HALF_STEP(WARPLAB_T, --, -1)
WARPLAB_HALF_STEP(WARPLAB_T2, ++, 1, 1)
WARPLAB_HALF_STEP(WARPLAB_T2, --, -1, -1)

// A comparison whose name ends in 'u' (unordered) is also true if either number is NaN. One that
// starts with __hb is true if it holds for both halves of a pair.
#define WARPLAB_HALF_TEST(name, holds)                             \
  WARPLAB_HD bool __h##name(WARPLAB_T one, WARPLAB_T other) {      \
    const float a = one, b = other;                                \
    return holds;                                                  \
  }                                                                \
  WARPLAB_HD WARPLAB_T2 __h##name##2(WARPLAB_T2 a, WARPLAB_T2 b) { \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};             \
  }                                                                \
  WARPLAB_HD bool __hb##name##2(WARPLAB_T2 a, WARPLAB_T2 b) {      \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);             \
  }
#define WARPLAB_HALF_COMPARISON(name, op, holds, for_pairs) \
  WARPLAB_HALF_TEST(name, holds)                            \
  WARPLAB_HALF_TEST(name##u, (holds) || a != a || b != b)   \
  WARPLAB_HD bool operator op(WARPLAB_T2 a, WARPLAB_T2 b) { return for_pairs(a, b); }
WARPLAB_HALF_COMPARISON(eq, ==, a == b, __hbeq2)
WARPLAB_HALF_COMPARISON(ne, !=, a < b || b < a, __hbneu2)
WARPLAB_HALF_COMPARISON(lt, <, a < b, __hblt2)
WARPLAB_HALF_COMPARISON(le, <=, a <= b, __hble2)
WARPLAB_HALF_COMPARISON(gt, >, a > b, __hbgt2)
WARPLAB_HALF_COMPARISON(ge, >=, a >= b, __hbge2)

WARPLAB_HD bool __hisnan(WARPLAB_T a) { return float(a) != float(a); }
WARPLAB_HD WARPLAB_T2 __hisnan2(WARPLAB_T2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }
WARPLAB_HD int __hisinf(WARPLAB_T a) {
  return __builtin_isinf(float(a)) ? (float(a) < 0 ? -1 : 1) : 0;
}

WARPLAB_HD WARPLAB_T operator-(WARPLAB_T a) { return -float(a); }
WARPLAB_HD WARPLAB_T2 operator-(WARPLAB_T2 a) { return {-a.x, -a.y}; }
WARPLAB_HD WARPLAB_T __hneg(WARPLAB_T a) { return -a; }
WARPLAB_HD WARPLAB_T2 __hneg2(WARPLAB_T2 a) { return -a; }
WARPLAB_HD WARPLAB_T __habs(WARPLAB_T a) { return fabsf(a); }
WARPLAB_HD WARPLAB_T2 __habs2(WARPLAB_T2 a) { return {__habs(a.x), __habs(a.y)}; }

#define WARPLAB_HALF_EXTREME(name, of_floats)                                     \
  WARPLAB_HD WARPLAB_T name(WARPLAB_T a, WARPLAB_T b) { return of_floats(a, b); } \
  WARPLAB_HD WARPLAB_T name##_nan(WARPLAB_T a, WARPLAB_T b) {                     \
    return __hisnan(a) || __hisnan(b) ? NAN : of_floats(a, b);                    \
  }                                                                               \
  WARPLAB_HD WARPLAB_T2 name##2(WARPLAB_T2 a, WARPLAB_T2 b) {                     \
    return {name(a.x, b.x), name(a.y, b.y)};                                      \
  }                                                                               \
  WARPLAB_HD WARPLAB_T2 name##2_nan(WARPLAB_T2 a, WARPLAB_T2 b) {                 \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};                          \
  }
WARPLAB_HALF_EXTREME(__hmin, fminf)
WARPLAB_HALF_EXTREME(__hmax, fmaxf)

#define WARPLAB_HALF_FMA(suffix, clamp)                                                  \
  WARPLAB_BUILTIN WARPLAB_T __hfma##suffix(WARPLAB_T a, WARPLAB_T b, WARPLAB_T c) {      \
    WARPLAB_T sum;                                                                       \
    asm("fma.rn" clamp "." WARPLAB_PTX_TYPE " %0, %1, %2, %3;"                           \
        : "=h"(sum.bits)                                                                 \
        : "h"(a.bits), "h"(b.bits), "h"(c.bits));                                        \
    return sum;                                                                          \
  }                                                                                      \
  WARPLAB_BUILTIN WARPLAB_T2 __hfma2##suffix(WARPLAB_T2 a, WARPLAB_T2 b, WARPLAB_T2 c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};               \
  }
WARPLAB_HALF_FMA(, "")
WARPLAB_HALF_FMA(_sat, ".sat")
WARPLAB_HALF_FMA(_relu, ".relu")

#define WARPLAB_HALF_MATH(name, of_float)                                \
  WARPLAB_BUILTIN WARPLAB_T h##name(WARPLAB_T a) { return of_float(a); } \
  WARPLAB_BUILTIN WARPLAB_T2 h2##name(WARPLAB_T2 a) { return {h##name(a.x), h##name(a.y)}; }
WARPLAB_HALF_MATH(sqrt, sqrtf)
WARPLAB_HALF_MATH(rsqrt, rsqrtf)
WARPLAB_HALF_MATH(rcp, __frcp_rn)
WARPLAB_HALF_MATH(exp, expf)
WARPLAB_HALF_MATH(exp2, exp2f)
WARPLAB_HALF_MATH(exp10, exp10f)
WARPLAB_HALF_MATH(log, logf)
WARPLAB_HALF_MATH(log2, log2f)
WARPLAB_HALF_MATH(log10, log10f)
WARPLAB_HALF_MATH(sin, sinf)
WARPLAB_HALF_MATH(cos, cosf)
WARPLAB_HALF_MATH(tanh, tanhf)
WARPLAB_HALF_MATH(floor, floorf)
WARPLAB_HALF_MATH(ceil, ceilf)
WARPLAB_HALF_MATH(trunc, truncf)
WARPLAB_HALF_MATH(rint, rintf)

#define WARPLAB_HALF_ATOMIC(Type, Bits, type, reg)                    \
  WARPLAB_BUILTIN Type atomicAdd(Type* address, Type value) {         \
    Bits old;                                                         \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"              \
                 : "=" reg(old)                                       \
                 : "l"(address), reg(__builtin_bit_cast(Bits, value)) \
                 : "memory");                                         \
    return __builtin_bit_cast(Type, old);                             \
  }
WARPLAB_HALF_ATOMIC(WARPLAB_T, unsigned short, WARPLAB_PTX_TYPE, "h")
WARPLAB_HALF_ATOMIC(WARPLAB_T2, unsigned, WARPLAB_PTX_TYPE "x2", "r")

#undef WARPLAB_T
#undef WARPLAB_T2
#undef WARPLAB_NAMED
#undef WARPLAB_RAW
#undef WARPLAB_PTX_TYPE
#undef WARPLAB_FRACTION_BITS
