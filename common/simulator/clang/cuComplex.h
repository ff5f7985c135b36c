// Complex numbers as pairs of floats or doubles.
#pragma once

#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// Division scales the divisor first, so that its square cannot overflow.
#define WARPLAB_COMPLEX(Complex, T, f)                                                  \
  WARPLAB_HD Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }  \
  WARPLAB_HD T cuCreal##f(Complex a) { return a.x; }                                    \
  WARPLAB_HD T cuCimag##f(Complex a) { return a.y; }                                    \
  WARPLAB_HD T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                      \
  WARPLAB_HD Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                       \
  WARPLAB_HD Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; } \
  WARPLAB_HD Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; } \
  WARPLAB_HD Complex cuCmul##f(Complex a, Complex b) {                                  \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                              \
  }                                                                                     \
  WARPLAB_HD Complex cuCfma##f(Complex a, Complex b, Complex c) {                       \
    return cuCadd##f(cuCmul##f(a, b), c);                                               \
  }                                                                                     \
  WARPLAB_HD Complex cuCdiv##f(Complex a, Complex b) {                                  \
    const T magnitude = cuCabs##f(b);                                                   \
    const Complex rotated = cuCmul##f(a, {b.x / magnitude, -b.y / magnitude});          \
    return {rotated.x / magnitude, rotated.y / magnitude};                              \
  }
WARPLAB_COMPLEX(cuFloatComplex, float, f)
WARPLAB_COMPLEX(cuDoubleComplex, double, )

WARPLAB_HD cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
WARPLAB_HD cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
WARPLAB_HD cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y)};
}
