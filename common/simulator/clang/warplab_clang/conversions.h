// The intrinsics that reinterpret the bits of a number, and those that convert it in each rounding
// mode.
#pragma once

#include <warplab_clang/one_instruction.h>

WARPLAB_UNARY(int, __float_as_int, float, "mov.b32", "r", "f")
WARPLAB_UNARY(unsigned, __float_as_uint, float, "mov.b32", "r", "f")
WARPLAB_UNARY(float, __int_as_float, int, "mov.b32", "f", "r")
WARPLAB_UNARY(float, __uint_as_float, unsigned, "mov.b32", "f", "r")
WARPLAB_UNARY(long long, __double_as_longlong, double, "mov.b64", "l", "d")
WARPLAB_UNARY(double, __longlong_as_double, long long, "mov.b64", "d", "l")

WARPLAB_BUILTIN int __double2loint(double a) { return static_cast<int>(__double_as_longlong(a)); }
WARPLAB_BUILTIN int __double2hiint(double a) {
  return static_cast<int>(__double_as_longlong(a) >> 32);
}
WARPLAB_BUILTIN double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<unsigned long long>(high) << 32 |
                              static_cast<unsigned>(low));
}

// `whole` is "i" if the result is an integer, as in cvt.rni, and otherwise empty.
#define WARPLAB_CONVERSION(Result, name, Type, whole, types, out, in)   \
  WARPLAB_UNARY(Result, name##_rn, Type, "cvt.rn" whole types, out, in) \
  WARPLAB_UNARY(Result, name##_rz, Type, "cvt.rz" whole types, out, in) \
  WARPLAB_UNARY(Result, name##_rd, Type, "cvt.rm" whole types, out, in) \
  WARPLAB_UNARY(Result, name##_ru, Type, "cvt.rp" whole types, out, in)

#define WARPLAB_INTEGER_CONVERSIONS(Integer, name, type, reg)                      \
  WARPLAB_CONVERSION(Integer, __float2##name, float, "i", type ".f32", reg, "f")   \
  WARPLAB_CONVERSION(Integer, __double2##name, double, "i", type ".f64", reg, "d") \
  WARPLAB_CONVERSION(float, __##name##2float, Integer, "", ".f32" type, "f", reg)
WARPLAB_INTEGER_CONVERSIONS(int, int, ".s32", "r")
WARPLAB_INTEGER_CONVERSIONS(unsigned, uint, ".u32", "r")
WARPLAB_INTEGER_CONVERSIONS(long long, ll, ".s64", "l")
WARPLAB_INTEGER_CONVERSIONS(unsigned long long, ull, ".u64", "l")

WARPLAB_CONVERSION(float, __double2float, double, "", ".f32.f64", "f", "d")
WARPLAB_CONVERSION(double, __ll2double, long long, "", ".f64.s64", "d", "l")
WARPLAB_CONVERSION(double, __ull2double, unsigned long long, "", ".f64.u64", "d", "l")
WARPLAB_BUILTIN double __int2double_rn(int a) { return a; }
WARPLAB_BUILTIN double __uint2double_rn(unsigned a) { return a; }
