// expect: clean
// Half precision, function pointers, virtual calls, and the rarer math functions.
#include <assert.h>
#include <cuda_fp16.h>

#include <cmath>

#include "program.cuh"

__global__ void halves(const float* in, half* out, half2* total) {
  const int t = threadIdx.x;
  const half x = __float2half(in[t]);
  out[t] = __hfma(x, x, __float2half(0.25f)) - x / __float2half(2);
  const half2 pair = __floats2half2_rn(1, in[t]);
  atomicAdd(total, __hmul2(pair, pair));

  const half big = __float2half(2048 + in[0]);  // ties go to the even neighbour
  assert(__half2float(big) == 2048 && __half2float(__float2half(2050 + in[0])) == 2052);
  assert(__half_as_ushort(__float2half(in[0] * 0x1p-24f)) == 1 &&
         std::isinf(__half2float(big * big)));
  assert(__hbeq2(pair, pair) && __hbeq2(pair, __float2half2_rn(1)) == (t == 0));
  const half2 first = __shfl_sync(0xf, pair, 0);
  assert(__high2float(first) == 1);
  assert(__hlt(__hneg(x), x) && __half2int_rn(__hmax(x, big)) == 2048);
}

using Operation = int (*)(int, int);
__device__ int add(int a, int b) { return a + b; }
__device__ int multiply(int a, int b) { return a * b; }
__device__ Operation operations[] = {add, multiply};

struct Shape {
  __device__ virtual float2 size() const { return make_float2(1, 1); }
};

struct Strip : Shape {
  __device__ float2 size() const override { return make_float2(1, length); }
  float length = 5;
};

__global__ void dispatch(Operation given, int* out) {
  const int t = threadIdx.x;
  Shape square;
  Strip strip;
  const Shape* shape = t % 2 == 0 ? &square : &strip;
  out[t] = given(operations[t % 2](t, 10), static_cast<int>(shape->size().y));
}

__host__ __device__ bool near(double a, double b) { return fabs(a - b) < 1e-5; }

__global__ void math(float one) {
  int power = 0;
  float whole = 0;
  assert(frexpf(12 * one, &power) == 0.75f && power == 4 && ldexpf(one, -3) == 0.125f);
  assert(ldexp(0.0 * one, 2048) == 0 && ldexp(0x1p-1074 * one, 2090) == 0x1p1016);
  assert(ldexp(0x1p1023 * one, -2097) == 0x1p-1074 && isinf(ldexpf(INFINITY * one, -5000)));
  assert(modff(2.5f * one, &whole) == 0.5f && whole == 2 && llroundf(2.5f * one) == 3);
  assert(isnan(sinpif(one * INFINITY)));
  assert(sinpif(one) == 0 && near(cospif(one / 3), 0.5) && near(normcdff(one), 0.8413447));
  assert(near(lgamma(4.0 * one), log(6.0)) && near(asinhf(sinhf(one)), 1) && near(exp10f(one), 10));
  assert(near(std::log2(blockDim.x * 8), 3) && near(pow(4 * one, 0.5), 2) &&
         near(std::pow(2, one), 2));
  assert(std::isnan(sqrtf(-one)) && __hiloint2double(__double2hiint(one), 0) == 1);
}

int main() {
  half* out = device_zeros<half>(4);
  half2* total = device_zeros<half2>(1);
  halves<<<1, 4>>>(device_input<float>(4), out, total);

  Operation second = nullptr;
  cudaMemcpyFromSymbol(&second, operations, sizeof(second), sizeof(second));
  int* results = device_zeros(4);
  dispatch<<<1, 4>>>(second, results);
  math<<<1, 1>>>(1);
  return verdict(__half2float(fetch(out + 2)) == 7.75f && __low2float(fetch(total)) == 4 &&
                 __high2float(fetch(total)) == 30 &&
                 __half_as_ushort(__float2half(-0.1f)) == 0xae66 && fetch(results + 2) == 12 &&
                 fetch(results + 3) == 150 && near(rsqrtf(4), 0.5));
}
