// expect: clean
// Intrinsics whose results CUDA defines exactly, on edge cases and random bits. The digests in
// main() are those that this program printed on an H100, built with nvcc 13.0.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>

#include "program.cuh"

using Bits = unsigned long long;
constexpr int kSamples = 512;

__device__ Bits mix(Bits x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

// Cards and hosts differ in which NaN they give.
__device__ Bits bits_of(double x) { return x != x ? 1 : __double_as_longlong(x); }
__device__ Bits bits_of(float x) { return bits_of(double(x)); }
__device__ Bits bits_of(half x) { return bits_of(float(x)); }
__device__ Bits bits_of(nv_bfloat16 x) { return bits_of(float(x)); }
__device__ Bits bits_of(half2 x) { return mix(bits_of(x.x)) + bits_of(x.y); }
__device__ Bits bits_of(nv_bfloat162 x) { return mix(bits_of(x.x)) + bits_of(x.y); }
template <typename Integer>
__device__ Bits bits_of(Integer x) {
  return x;
}

__device__ const double kEdges[16] = {0,   -0.0,  1,     -1,   0.5,  -2.5,     3.5,       6e-8,
                                      257, 65520, 1e-40, -3e9, 1e19, INFINITY, -INFINITY, NAN};

// The first 256 samples hold every pair of edge cases.
struct Sample {
  __device__ explicit Sample(Bits* sum) : sum(sum) {}
  __device__ ~Sample() { atomicAdd(sum, digest); }

  __device__ Bits random(int which) const { return mix(index * 4 + which + 1); }
  __device__ long long integer(int which) const {
    return (long long)random(which) >> (random(3) >> 8 * which & 63);
  }
  __device__ double real(int which) const {
    if (index < 256) return kEdges[(which < 2 ? index >> 4 * which : random(3)) & 15];
    return (long long)random(which) / double(1ull << (40 + (random(3) >> 8 * which) % 24));
  }

  Bits* sum;
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  Bits digest = index;
};

#define RECORD(result) (sample.digest = mix(sample.digest + bits_of(result)))
#define IN_EACH_MODE(name, ...)                                                                   \
  RECORD(name##_rn(__VA_ARGS__)), RECORD(name##_rz(__VA_ARGS__)), RECORD(name##_rd(__VA_ARGS__)), \
      RECORD(name##_ru(__VA_ARGS__))

#define INSTRUCTION(ptx)                                            \
  asm(ptx " %0, %1, %2;" : "=r"(result) : "r"(first), "r"(u % 40)); \
  RECORD(result)

__global__ void integers(Bits* sum) {
  Sample sample(sum);
  const int a = sample.integer(0), b = sample.integer(1), c = sample.integer(2);
  const unsigned u = a, v = b, w = c;
  RECORD(umin(u, v)), RECORD(umax(u, v)), RECORD(llmin(a, sample.integer(1)));
  RECORD(llmax(a, b)), RECORD(ullmin(a, b)), RECORD(ullmax(a, b));
  RECORD(__sad(a, b, w)), RECORD(__usad(u, v, w));
  RECORD(__hadd(a, b)), RECORD(__rhadd(a, b)), RECORD(__uhadd(u, v)), RECORD(__urhadd(u, v));
  RECORD(__dp4a(a, b, c)), RECORD(__dp2a_lo(a, b, c)), RECORD(__dp2a_hi(a, b, c));
  RECORD(__dp4a(u, v, w)), RECORD(__dp2a_lo(u, v, w)), RECORD(__dp2a_hi(u, v, w));
  RECORD(__funnelshift_lc(u, v, w % 40)), RECORD(__funnelshift_rc(u, v, w % 40));
  unsigned result, first = v;
  INSTRUCTION("szext.clamp.s32");
  INSTRUCTION("szext.wrap.s32");
  INSTRUCTION("szext.clamp.u32");
  first = v % 40;
  INSTRUCTION("bmsk.clamp.b32");
  INSTRUCTION("bmsk.wrap.b32");
}

__global__ void floats(Bits* sum) {
  Sample sample(sum);
  const double x = sample.real(0), y = sample.real(1), z = sample.real(2);
  const float a = x, b = y, c = z;
  IN_EACH_MODE(__fadd, a, b), IN_EACH_MODE(__fsub, a, b), IN_EACH_MODE(__fmul, a, b);
  IN_EACH_MODE(__fdiv, a, b), IN_EACH_MODE(__fmaf, a, b, c);
  IN_EACH_MODE(__fsqrt, a), IN_EACH_MODE(__frcp, a);
  IN_EACH_MODE(__dadd, x, y), IN_EACH_MODE(__dsub, x, y), IN_EACH_MODE(__dmul, x, y);
  IN_EACH_MODE(__ddiv, x, y), IN_EACH_MODE(__fma, x, y, z);
  IN_EACH_MODE(__dsqrt, x), IN_EACH_MODE(__drcp, x);
  RECORD(nextafterf(a, b)), RECORD(nextafter(a, b)), RECORD(nextafter(x, y));
  RECORD(ilogbf(a)), RECORD(ilogb(x)), RECORD(scalbnf(a, sample.index % 64 - 32));
  RECORD(!!isnan(a)), RECORD(!!isinf(a)), RECORD(!!isfinite(x)), RECORD(a == a && signbit(a));
}

__global__ void conversions(Bits* sum) {
  Sample sample(sum);
  const double x = sample.real(0);
  const float a = x;
  const long long n = sample.integer(0);
  IN_EACH_MODE(__float2int, a), IN_EACH_MODE(__float2uint, a);
  IN_EACH_MODE(__float2ll, a), IN_EACH_MODE(__float2ull, a);
  IN_EACH_MODE(__double2int, x), IN_EACH_MODE(__double2uint, x);
  IN_EACH_MODE(__double2ll, x), IN_EACH_MODE(__double2ull, x), IN_EACH_MODE(__double2float, x);
  IN_EACH_MODE(__int2float, n), IN_EACH_MODE(__uint2float, n);
  IN_EACH_MODE(__ll2float, n), IN_EACH_MODE(__ull2float, n);
  IN_EACH_MODE(__ll2double, n), IN_EACH_MODE(__ull2double, n);
}

#define SMALL_CONVERSIONS(type)                                          \
  IN_EACH_MODE(__float2##type, float(x)), RECORD(__double2##type(x));    \
  IN_EACH_MODE(__short2##type, n), IN_EACH_MODE(__ushort2##type, n);     \
  IN_EACH_MODE(__int2##type, n), IN_EACH_MODE(__uint2##type, n);         \
  IN_EACH_MODE(__ll2##type, n), IN_EACH_MODE(__ull2##type, n);           \
  IN_EACH_MODE(__##type##2short, x), IN_EACH_MODE(__##type##2ushort, x); \
  IN_EACH_MODE(__##type##2int, x), IN_EACH_MODE(__##type##2uint, x);     \
  IN_EACH_MODE(__##type##2ll, x), IN_EACH_MODE(__##type##2ull, x)

__global__ void small_conversions(Bits* sum) {
  Sample sample(sum);
  const double x = sample.real(0);
  const long long n = sample.integer(0);
  SMALL_CONVERSIONS(half);
  SMALL_CONVERSIONS(bfloat16);
}

#define COMPARE(name)                                                              \
  RECORD(__h##name(a, b)), RECORD(__h##name##u(a, b)), RECORD(__h##name##2(p, q)), \
      RECORD(__hb##name##u2(p, q))

template <typename One, typename Two>
__global__ void small_arithmetic(Bits* sum) {
  Sample sample(sum);
  const One a = sample.real(0), b = sample.real(1), c = sample.real(2);
  const Two p(a, c), q(b, a);
  RECORD(a + b), RECORD(a - b), RECORD(__hmul_rn(a, b)), RECORD(a / b), RECORD(__h2div(p, q));
  RECORD(__hadd_sat(a, b)), RECORD(__hsub2_sat(p, q)), RECORD(__hmul_sat(a, b));
  RECORD(__hfma(a, b, c)), RECORD(__hfma_sat(a, b, c)), RECORD(__hfma2_relu(p, q, p));
  RECORD(__hfma(a, One(1.5f), One(-1e-30f)));  // a tie, but for a number that is far smaller
  RECORD(__hmin(a, b)), RECORD(__hmax2(p, q)), RECORD(__hmax_nan(a, b)), RECORD(__hmin2_nan(p, q));
  RECORD(-p), RECORD(__habs2(p)), RECORD(__hisinf(a)), RECORD(__hisnan2(p));
  RECORD(hfloor(a)), RECORD(hceil(a)), RECORD(htrunc(a)), RECORD(h2rint(p));
  COMPARE(eq), COMPARE(ne), COMPARE(lt), COMPARE(le), COMPARE(gt), COMPARE(ge);
  RECORD(p == q), RECORD(p != q), RECORD(p < q), RECORD(a != b), RECORD(a >= b);
}

bool gives(Bits expected, void (*kernel)(Bits*)) {
  Bits* sum = device_zeros<Bits>(1);
  kernel<<<kSamples / 128, 128>>>(sum);
  const Bits digest = fetch(sum);
  if (digest != expected) printf("0x%016llx in place of 0x%016llx\n", digest, expected);
  return digest == expected;
}

int main() {
  bool right = gives(0x4df7ea995a249c00, integers);
  right &= gives(0x9b480e393075fb8e, floats);
  right &= gives(0xc6890f712f3fbeca, conversions);
  right &= gives(0xfc3e6db9a9960dbd, small_conversions);
  right &= gives(0xa8d0a90d0870fec8, small_arithmetic<half, half2>);
  right &= gives(0x784b51811602ddfb, small_arithmetic<nv_bfloat16, nv_bfloat162>);
  return verdict(right);
}
