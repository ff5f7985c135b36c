// expect: clean
// Headers, spellings and functions from course code. With nvcc, the toolkit gives the same answers.
#include <builtin_types.h>
#include <cuComplex.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <device_atomic_functions.h>
#include <driver_functions.h>
#include <math_constants.h>
#include <nvToolsExt.h>
#include <omp.h>

#include "program.cuh"

#define CHECK(holds) (void)((holds) || printf("line %d fails\n", __LINE__))

cublasHandle_t unused_handle;
inline bool start_unused_library() { return cublasCreate(&unused_handle) == CUBLAS_STATUS_SUCCESS; }

__device__ bool near(double a, double b) { return fabs(a - b) <= 1e-6 * fabs(b); }

// `one` keeps the compiler from working the results out itself.
__global__ void integers(int one) {
  CHECK(umin(one, -1) == 1 && umax(one, -1) == ~0u);
  CHECK(llmin(one, -1) == -1 && ullmax(one, -1) == ~0ull && labs(-one) == 1);
  CHECK(__sad(-3 * one, 4, 10) == 17 && __usad(one, ~0u, 0) == ~0u - 1);
  CHECK(__rhadd(INT_MAX, one + 1) == (1 << 30) + 1 && __uhadd(~0u, one) == 1u << 31);
  CHECK(__dp4a(0x01ff0203 * one, 0x040506fe, 100) == 100 + 4 - 5 + 12 - 6);
  CHECK(__dp4a(0x01ff0203u * one, 0x040506feu, 0u) == 4 + 255 * 5 + 12 + 3 * 254);
  CHECK(__dp2a_lo(0x7fff0002 * one, 0x0405ff03, 0) == 6 - 0x7fff);
  CHECK(__dp2a_hi(-0x10000 + 2 * one, 0x04050603, 0) == 10 - 4);
  CHECK(__funnelshift_lc(5, 9, 40 * one) == 5 && __funnelshift_rc(5, 9, 40 * one) == 9);
}

__global__ void floats(float one) {
  CHECK(__fadd_ru(one, 1e-20f) == nextafterf(one, 2) && __fadd_rd(one, 1e-20f) == 1);
  CHECK(__ddiv_ru(one, 3) == nextafter(__ddiv_rz(one, 3), 1.0));
  CHECK(__float2ll_rd(-1.5f * one) == -2 && __double2uint_ru(1.25 * one) == 2);
  CHECK(__int2float_ru(0x1000000 + int(one)) == 0x1000002);
  CHECK(near(erfinvf(0.25f * one), 0.2253120550) && near(erfinv(-0.75 * one), -0.8134198476));
  CHECK(near(normcdfinv(0.975 * one), 1.9599639845) && near(erfcinv(1e-30 * one), 8.148616223));
  CHECK(near(rcbrtf(8 * one), 0.5) && near(j0(1.0 * one), 0.7651976866));
  CHECK(near(norm3df(2 * one, 3, 6), 7) && near(rhypotf(3 * one, 4), 0.2));
  CHECK(ilogbf(9 * one) == 3 && scalbnf(3 * one, 2) == 12);
  CHECK(isinf(CUDART_INF_F * one) && isnan(CUDART_NAN_F * one) && near(CUDART_PI_F, 4 * atan(one)));

  const cuComplex a = make_cuComplex(3 * one, 4), b = make_cuComplex(1, -2);
  const cuComplex back = cuCdivf(cuCmulf(a, b), b);
  CHECK(near(cuCabsf(a), 5) && near(cuCrealf(back), 3) && near(cuCimagf(cuConjf(back)), -4));
}

template <typename One, typename Two>
__global__ void small_floats(float one) {
  Two pair(1.5f * one, -2.0f);
  pair *= Two(2.0f, 3.0f);
  CHECK(pair == Two(3.0f, -6.0f) && -pair != pair && __habs2(pair) > Two(2.0f, 5.0f));
  CHECK(__high2float(__hgt2(pair, Two(0.0f, 0.0f))) == 0 && __low2float(__hmax2(pair, -pair)) == 3);
  CHECK(__h2div(pair, pair) == h2exp(Two(0.0f, 0.0f)));
  One count = 3 * one;
  CHECK(float(count++) == 3 && float(hrsqrt(count)) == 0.5f &&
        float(__hadd_sat(count, count)) == 1);
  CHECK(__hisnan(hsqrt(-count)) && __hltu(hsqrt(-count), count) && !__hne(hsqrt(-count), count));
  CHECK(float(__shfl_xor_sync(~0u, One(float(threadIdx.x)), 1)) == (threadIdx.x ^ 1));
}

__global__ void small_conversions(float one) {
  CHECK(__half2int_rn(__float2half(CUDART_NAN_F * one)) == 0 && __half2int_rd(-1.5f * one) == -2);
  CHECK(__half_as_ushort(__float2half_ru(1.0001f * one)) == 0x3c01);
  CHECK(__bfloat16_as_ushort(__float2bfloat16_rz(1.999f * one)) == 0x3fff);
  CHECK(__bfloat1622float2(__floats2bfloat162_rn(one, 257)).y == 256);
}

__global__ void spaces(int* global) {
  __shared__ alignas(16) int tile[4];
  extern __shared__ __align__(16) char rest[];
  CHECK(__isShared(tile) && __isGlobal(global) && !__isShared(global));
  CHECK(__cvta_shared_to_generic(__cvta_generic_to_shared(rest)) == rest);
}

int main() {
  nvtxRangePushA("checks");
  const double start = omp_get_wtime();
  // clang-format off
  integers << <1, 1 >> > (1);
  small_floats<half, half2> << < 1, (64 >> 1) >> > (1);
  CHECK(strlen("k << <1, 1 >> > ()") == 18);
  // clang-format on
  small_floats<nv_bfloat16, nv_bfloat162><<<1, 32>>>(1);
  small_conversions<<<1, 1>>>(1);
  floats<<<1, 1>>>(1);
  spaces<<<1, 1, 16>>>(device_zeros(1));
  cudaDeviceSynchronize();
  nvtxRangePop();

  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 4; ++i) sum += i;
  CHECK(sum == 6 && omp_get_wtime() >= start && abs(-0.5f) == 0.5f && CUDA_VERSION >= 11000);
  CHECK(float(half(65519.0f)) == 65504 && __hisinf(half(-65520.0f)) == -1);
  CHECK(__half_as_ushort(6e-8f) == 1 && __half_as_ushort(0.0f) == 0 &&
        float(nv_bfloat16(259.0f)) == 260);
  return verdict(true);
}
