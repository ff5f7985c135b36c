// Complex numbers as pairs of floats or doubles.
#pragma once

#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// Division scales the divisor first, so that its square cannot overflow.
#define WARPLAB_COMPLEX(Complex, T, f)                                                    \
  WARPLAB_MAKE Complex make_##Complex(T real, T imaginary) { return {real, imaginary}; }  \
  WARPLAB_MAKE T cuCreal##f(Complex a) { return a.x; }                                    \
  WARPLAB_MAKE T cuCimag##f(Complex a) { return a.y; }                                    \
  WARPLAB_MAKE T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                      \
  WARPLAB_MAKE Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                       \
  WARPLAB_MAKE Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; } \
  WARPLAB_MAKE Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; } \
  WARPLAB_MAKE Complex cuCmul##f(Complex a, Complex b) {                                  \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                \
  }                                                                                       \
  WARPLAB_MAKE Complex cuCfma##f(Complex a, Complex b, Complex c) {                       \
    return cuCadd##f(cuCmul##f(a, b), c);                                                 \
  }                                                                                       \
  WARPLAB_MAKE Complex cuCdiv##f(Complex a, Complex b) {                                  \
    const T size = cuCabs##f(b);                                                          \
    const Complex turned = cuCmul##f(a, {b.x / size, -b.y / size});                       \
    return {turned.x / size, turned.y / size};                                            \
  }
WARPLAB_COMPLEX(cuFloatComplex, float, f)
WARPLAB_COMPLEX(cuDoubleComplex, double, )

WARPLAB_MAKE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
WARPLAB_MAKE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
WARPLAB_MAKE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y)};
}
