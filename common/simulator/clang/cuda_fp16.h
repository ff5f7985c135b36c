// Half precision: __half and __half2, their arithmetic and their conversions.
#pragma once

#include <warplab_sim/prelude.h>

#define WARPLAB_HALF __host__ WARPLAB_BUILTIN

namespace warplab_sim {

WARPLAB_HALF unsigned short half_bits(double value) {
#ifdef __CUDA_ARCH__
  unsigned short bits;
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
  return bits;
#else
  if (value != value) return 0x7fff;
  const int sign = __builtin_signbit(value) ? 0x8000 : 0;
  if (fabs(value) >= 65520) return sign | 0x7c00;
  const int exponent = max(ilogb(value), -14);
  return sign |
         ((exponent + 14) * 1024 + static_cast<int>(rint(ldexp(fabs(value), 10 - exponent))));
#endif
}

WARPLAB_HALF float half_value(unsigned short bits) {
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  const int magnitude = bits & 0x7fff;
  const int steps = max(magnitude / 1024 - 1, 0);
  const float value = magnitude > 0x7c00    ? NAN
                      : magnitude == 0x7c00 ? INFINITY
                                            : ldexpf(magnitude - steps * 1024, steps - 24);
  return bits == magnitude ? value : -value;
#endif
}

}  // namespace warplab_sim

struct __half {
  __half() = default;
  WARPLAB_HALF __half(double value) : bits(warplab_sim::half_bits(value)) {}
  WARPLAB_HALF operator float() const { return warplab_sim::half_value(bits); }

  unsigned short bits;
};

struct alignas(4) __half2 {
  __half x, y;
};

using half = __half;
using half2 = __half2;

WARPLAB_HALF half __float2half(float a) { return a; }
WARPLAB_HALF half __float2half_rn(float a) { return a; }
WARPLAB_HALF half __double2half(double a) { return a; }
WARPLAB_HALF half __int2half_rn(int a) { return a; }
WARPLAB_HALF float __half2float(half a) { return a; }
WARPLAB_HALF int __half2int_rn(half a) { return static_cast<int>(rintf(a)); }
WARPLAB_HALF unsigned short __half_as_ushort(half a) { return a.bits; }
WARPLAB_HALF half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(half, bits); }

WARPLAB_HALF half2 make_half2(half low, half high) { return {low, high}; }
WARPLAB_HALF half2 __halves2half2(half low, half high) { return {low, high}; }
WARPLAB_HALF half2 __half2half2(half a) { return {a, a}; }
WARPLAB_HALF half2 __float2half2_rn(float a) { return {a, a}; }
WARPLAB_HALF half2 __floats2half2_rn(float low, float high) { return {low, high}; }
WARPLAB_HALF half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
WARPLAB_HALF float2 __half22float2(half2 a) { return {a.x, a.y}; }
WARPLAB_HALF half __low2half(half2 a) { return a.x; }
WARPLAB_HALF half __high2half(half2 a) { return a.y; }
WARPLAB_HALF float __low2float(half2 a) { return a.x; }
WARPLAB_HALF float __high2float(half2 a) { return a.y; }

// A float has enough digits that rounding twice gives the same as rounding once.
#define WARPLAB_HALF_ARITHMETIC(name, op)                                               \
  WARPLAB_HALF half operator op(half a, half b) { return float(a) op float(b); }        \
  WARPLAB_HALF half2 operator op(half2 a, half2 b) { return {a.x op b.x, a.y op b.y}; } \
  WARPLAB_HALF half& operator op##=(half& a, half b) { return a = a op b; }             \
  WARPLAB_HALF half2& operator op##=(half2& a, half2 b) { return a = a op b; }          \
  WARPLAB_HALF half __h##name(half a, half b) { return a op b; }                        \
  WARPLAB_HALF half2 __h##name##2(half2 a, half2 b) { return a op b; }
WARPLAB_HALF_ARITHMETIC(add, +)
WARPLAB_HALF_ARITHMETIC(sub, -)
WARPLAB_HALF_ARITHMETIC(mul, *)
WARPLAB_HALF_ARITHMETIC(div, /)

#define WARPLAB_HALF_COMPARISON(name, op) \
  WARPLAB_HALF bool __h##name(half a, half b) { return float(a) op float(b); }
WARPLAB_HALF_COMPARISON(eq, ==)
WARPLAB_HALF_COMPARISON(lt, <)
WARPLAB_HALF_COMPARISON(le, <=)
WARPLAB_HALF_COMPARISON(gt, >)
WARPLAB_HALF_COMPARISON(ge, >=)
WARPLAB_HALF bool __hbeq2(half2 a, half2 b) { return __heq(a.x, b.x) && __heq(a.y, b.y); }
WARPLAB_HALF bool __hne(half a, half b) { return __hlt(a, b) || __hgt(a, b); }

WARPLAB_HALF half operator-(half a) { return -float(a); }
WARPLAB_HALF half __hneg(half a) { return -a; }
WARPLAB_HALF half __habs(half a) { return fabsf(a); }
WARPLAB_HALF half __hmin(half a, half b) { return fminf(a, b); }
WARPLAB_HALF half __hmax(half a, half b) { return fmaxf(a, b); }
WARPLAB_BUILTIN half hsqrt(half a) { return sqrtf(a); }
WARPLAB_BUILTIN half hexp(half a) { return expf(a); }
WARPLAB_BUILTIN half hlog(half a) { return logf(a); }
WARPLAB_BUILTIN half __hfma(half a, half b, half c) { return double(a) * double(b) + double(c); }
WARPLAB_BUILTIN half2 __hfma2(half2 a, half2 b, half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

#define WARPLAB_HALF_ATOMIC(Type, Bits, type, reg)                    \
  WARPLAB_BUILTIN Type atomicAdd(Type* address, Type value) {         \
    Bits old;                                                         \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"              \
                 : "=" reg(old)                                       \
                 : "l"(address), reg(__builtin_bit_cast(Bits, value)) \
                 : "memory");                                         \
    return __builtin_bit_cast(Type, old);                             \
  }
WARPLAB_HALF_ATOMIC(half, unsigned short, "f16", "h")
WARPLAB_HALF_ATOMIC(half2, unsigned, "f16x2", "r")
