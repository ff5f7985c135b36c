// Device math. Each function calls one that the simulator supplies, named as in NVIDIA's libdevice.
#pragma once

// Declaring the device overloads in std as well keeps a later <cmath> from offering its own.
#define WARPLAB_MATH(name, parameters, arguments)                                             \
  extern "C" __device__ float __nv_##name##f parameters(float);                               \
  static WARPLAB_BUILTIN float name##f parameters(float) { return __nv_##name##f arguments; } \
  static WARPLAB_BUILTIN float name parameters(float) { return __nv_##name##f arguments; }    \
  static WARPLAB_BUILTIN double name parameters(double) { return __nv_##name arguments; }     \
  namespace std {                                                                             \
  using ::name;                                                                               \
  }
#define WARPLAB_ONE(T) (T a)
#define WARPLAB_TWO(T) (T a, T b)
#define WARPLAB_THREE(T) (T a, T b, T c)

// As in C++, integers and mixed types are taken as doubles.
template <typename T>
struct WarplabIsArithmetic {
  static constexpr bool kValue = __is_arithmetic(T);
};
template <typename A, typename B = A,
          bool = (WarplabIsArithmetic<A>::kValue && WarplabIsArithmetic<B>::kValue)>
struct WarplabPromoted {};
template <typename A, typename B>
struct WarplabPromoted<A, B, true> {
  using Type = double;
};

#define WARPLAB_MATH_1(name)                                           \
  extern "C" __device__ double __nv_##name(double a);                  \
  template <typename A>                                                \
  static WARPLAB_BUILTIN typename WarplabPromoted<A>::Type name(A a) { \
    return __nv_##name(a);                                             \
  }                                                                    \
  WARPLAB_MATH(name, WARPLAB_ONE, (a))
#define WARPLAB_MATH_2(name)                                                   \
  extern "C" __device__ double __nv_##name(double a, double b);                \
  template <typename A, typename B>                                            \
  static WARPLAB_BUILTIN typename WarplabPromoted<A, B>::Type name(A a, B b) { \
    return __nv_##name(a, b);                                                  \
  }                                                                            \
  WARPLAB_MATH(name, WARPLAB_TWO, (a, b))

// Declared before the list, so that `using ::pow` takes this overload into std too.
static WARPLAB_BUILTIN float pow(float a, int b);
extern "C" __device__ double __nv_fma(double a, double b, double c);

// clang-format off
WARPLAB_MATH_1(fabs) WARPLAB_MATH_1(sqrt) WARPLAB_MATH_1(rsqrt) WARPLAB_MATH_1(cbrt)
WARPLAB_MATH_1(floor) WARPLAB_MATH_1(ceil) WARPLAB_MATH_1(trunc) WARPLAB_MATH_1(round)
WARPLAB_MATH_1(rint) WARPLAB_MATH_1(nearbyint) WARPLAB_MATH_1(erf) WARPLAB_MATH_1(erfc)
WARPLAB_MATH_1(exp) WARPLAB_MATH_1(exp2) WARPLAB_MATH_1(expm1) WARPLAB_MATH_1(tgamma)
WARPLAB_MATH_1(log) WARPLAB_MATH_1(log2) WARPLAB_MATH_1(log10) WARPLAB_MATH_1(log1p)
WARPLAB_MATH_1(sin) WARPLAB_MATH_1(cos) WARPLAB_MATH_1(tan)
WARPLAB_MATH_1(asin) WARPLAB_MATH_1(acos) WARPLAB_MATH_1(atan)
WARPLAB_MATH_1(sinh) WARPLAB_MATH_1(cosh) WARPLAB_MATH_1(tanh)
WARPLAB_MATH_1(asinh) WARPLAB_MATH_1(acosh) WARPLAB_MATH_1(atanh) WARPLAB_MATH_1(lgamma)
WARPLAB_MATH_1(exp10) WARPLAB_MATH_1(logb) WARPLAB_MATH_1(sinpi) WARPLAB_MATH_1(cospi)
WARPLAB_MATH_1(normcdf) WARPLAB_MATH_1(normcdfinv) WARPLAB_MATH_1(erfinv) WARPLAB_MATH_1(erfcinv)
WARPLAB_MATH_1(rcbrt) WARPLAB_MATH_2(fdim) WARPLAB_MATH_2(remainder)
WARPLAB_MATH_2(fmin) WARPLAB_MATH_2(fmax) WARPLAB_MATH_2(fmod) WARPLAB_MATH_2(pow)
WARPLAB_MATH_2(atan2) WARPLAB_MATH_2(hypot) WARPLAB_MATH_2(copysign)
WARPLAB_MATH(fma, WARPLAB_THREE, (a, b, c));
// clang-format on

static WARPLAB_BUILTIN float pow(float a, int b) { return __nv_powf(a, b); }

#define WARPLAB_FAST_MATH(name) \
  static WARPLAB_BUILTIN float __##name(float a) { return name(a); }
WARPLAB_FAST_MATH(expf)
WARPLAB_FAST_MATH(logf)
WARPLAB_FAST_MATH(log2f)
WARPLAB_FAST_MATH(log10f)
WARPLAB_FAST_MATH(exp10f)
WARPLAB_FAST_MATH(sinf)
WARPLAB_FAST_MATH(cosf)
WARPLAB_FAST_MATH(tanf)
WARPLAB_FAST_MATH(tanhf)
static WARPLAB_BUILTIN float __powf(float a, float b) { return powf(a, b); }

static WARPLAB_BUILTIN float fdividef(float a, float b) { return a / b; }

// The toolkit gives these to host code too, and NVIDIA's samples count on it.
inline float rsqrtf(float a) { return 1 / sqrtf(a); }
inline double rsqrt(double a) { return 1 / sqrt(a); }

#define WARPLAB_BESSEL(name)                                              \
  extern "C" __device__ double __nv_##name(double a);                     \
  static WARPLAB_BUILTIN double name(double a) { return __nv_##name(a); } \
  static WARPLAB_BUILTIN float name##f(float a) { return __nv_##name(a); }
WARPLAB_BESSEL(j0)
WARPLAB_BESSEL(j1)
WARPLAB_BESSEL(y0)
WARPLAB_BESSEL(y1)

#define WARPLAB_MIXED_MATH(T, f, Bits)                                                            \
  static WARPLAB_BUILTIN long lround##f(T a) { return static_cast<long>(round(a)); }              \
  static WARPLAB_BUILTIN long lrint##f(T a) { return static_cast<long>(rint(a)); }                \
  static WARPLAB_BUILTIN long long llround##f(T a) { return lround##f(a); }                       \
  static WARPLAB_BUILTIN long long llrint##f(T a) { return lrint##f(a); }                         \
  static WARPLAB_BUILTIN void sincos##f(T a, T* sine, T* cosine) {                                \
    *sine = sin(a);                                                                               \
    *cosine = cos(a);                                                                             \
  }                                                                                               \
  static WARPLAB_BUILTIN T modf##f(T a, T* whole) {                                               \
    *whole = trunc(a);                                                                            \
    return copysign(__builtin_isinf(a) ? 0 : a - *whole, a);                                      \
  }                                                                                               \
  static WARPLAB_BUILTIN T ldexp##f(T a, int power) {                                             \
    /* No factor overflows, and only the last product is rounded. */                              \
    double scaled = a;                                                                            \
    for (int step = 0; step < 2 && (power > 1000 || power < -1000); ++step) {                     \
      scaled *= power > 0 ? 0x1p900 : 0x1p-900;                                                   \
      power += power > 0 ? -900 : 900;                                                            \
    }                                                                                             \
    return scaled * exp2(power > 1000 ? 1000 : power < -1000 ? -1000 : power);                    \
  }                                                                                               \
  static WARPLAB_BUILTIN T frexp##f(T a, int* power) {                                            \
    *power = a == 0 || !__builtin_isfinite(a) ? 0 : static_cast<int>(logb(a)) + 1;                \
    return ldexp##f(a, -*power);                                                                  \
  }                                                                                               \
  static WARPLAB_BUILTIN T scalbn##f(T a, int power) { return ldexp##f(a, power); }               \
  static WARPLAB_BUILTIN int ilogb##f(T a) {                                                      \
    return a == 0 || a != a ? INT_MIN : __builtin_isinf(a) ? INT_MAX : static_cast<int>(logb(a)); \
  }                                                                                               \
  static WARPLAB_BUILTIN T nextafter##f(T a, T goal) {                                            \
    if (!(a < goal || goal < a)) return a == goal ? goal : a + goal;                              \
    if (a == 0) return copysign(__builtin_bit_cast(T, (Bits)1), goal);                            \
    return __builtin_bit_cast(T, __builtin_bit_cast(Bits, a) + ((a < goal) == (a > 0) ? 1 : -1)); \
  }                                                                                               \
  static WARPLAB_BUILTIN T nan##f(const char*) { return __builtin_nan##f(""); }                   \
  static WARPLAB_BUILTIN void sincospi##f(T a, T* sine, T* cosine) {                              \
    *sine = sinpi(a);                                                                             \
    *cosine = cospi(a);                                                                           \
  }                                                                                               \
  static WARPLAB_BUILTIN T rhypot##f(T a, T b) { return 1 / hypot(a, b); }                        \
  static WARPLAB_BUILTIN T norm3d##f(T a, T b, T c) { return hypot(hypot(a, b), c); }             \
  static WARPLAB_BUILTIN T norm4d##f(T a, T b, T c, T d) {                                        \
    return hypot(hypot(a, b), hypot(c, d));                                                       \
  }                                                                                               \
  static WARPLAB_BUILTIN T rnorm3d##f(T a, T b, T c) { return 1 / norm3d##f(a, b, c); }           \
  static WARPLAB_BUILTIN T rnorm4d##f(T a, T b, T c, T d) { return 1 / norm4d##f(a, b, c, d); }
WARPLAB_MIXED_MATH(float, f, int)
WARPLAB_MIXED_MATH(double, , long long)
static WARPLAB_BUILTIN float nextafter(float a, float goal) { return nextafterf(a, goal); }
static WARPLAB_BUILTIN float modf(float a, float* whole) { return modff(a, whole); }
static WARPLAB_BUILTIN void sincos(float a, float* sine, float* cosine) {
  sincosf(a, sine, cosine);
}
static WARPLAB_BUILTIN void sincospi(float a, float* sine, float* cosine) {
  sincospif(a, sine, cosine);
}
static WARPLAB_BUILTIN void __sincosf(float a, float* sine, float* cosine) {
  sincosf(a, sine, cosine);
}

static WARPLAB_BUILTIN int abs(int a) { return a < 0 ? -a : a; }
static WARPLAB_BUILTIN long abs(long a) { return a < 0 ? -a : a; }
static WARPLAB_BUILTIN long long abs(long long a) { return a < 0 ? -a : a; }
static WARPLAB_BUILTIN long labs(long a) { return abs(a); }
static WARPLAB_BUILTIN long long llabs(long long a) { return abs(a); }
static WARPLAB_BUILTIN float abs(float a) { return fabsf(a); }
static WARPLAB_BUILTIN double abs(double a) { return fabs(a); }

// With nvcc, host code can call C++'s abs without including its header. C's abs would truncate 0.5
// to 0. This one is a template, so the standard library's overloads win where they are declared.
template <typename T, typename = typename WarplabPromoted<T>::Type,
          typename = char[__is_floating_point(T) || (sizeof(T) == 8 && T(-1) < 0) ? 1 : -1]>
T abs(T a) {
  return a > 0 ? a : 0 - a;
}
namespace std {
using ::abs;
}

// <cmath> undefines C's macros of these names, and declares its functions in std only.
#define WARPLAB_CLASSIFY(name)                                            \
  template <typename T, typename = char[__is_floating_point(T) ? 1 : -1]> \
  WARPLAB_HD bool(name)(T a) {                                            \
    return __builtin_##name(a);                                           \
  }
WARPLAB_CLASSIFY(isnan)
WARPLAB_CLASSIFY(isinf)
WARPLAB_CLASSIFY(isfinite)
WARPLAB_CLASSIFY(signbit)

// CUDA offers min and max to host code as well, for these pairs of types.
#define WARPLAB_MIN_MAX(Result, A, B, smaller, larger)                      \
  WARPLAB_HD Result min(A a, B b) { return smaller((Result)a, (Result)b); } \
  WARPLAB_HD Result max(A a, B b) { return larger((Result)a, (Result)b); }
#define WARPLAB_SMALLER(a, b) (b < a ? b : a)
#define WARPLAB_LARGER(a, b) (a < b ? b : a)
#define WARPLAB_INTEGER_MIN_MAX(T)                                                     \
  WARPLAB_MIN_MAX(T, T, T, WARPLAB_SMALLER, WARPLAB_LARGER)                            \
  WARPLAB_MIN_MAX(unsigned T, unsigned T, unsigned T, WARPLAB_SMALLER, WARPLAB_LARGER) \
  WARPLAB_MIN_MAX(unsigned T, T, unsigned T, WARPLAB_SMALLER, WARPLAB_LARGER)          \
  WARPLAB_MIN_MAX(unsigned T, unsigned T, T, WARPLAB_SMALLER, WARPLAB_LARGER)
WARPLAB_INTEGER_MIN_MAX(int)
WARPLAB_INTEGER_MIN_MAX(long)
WARPLAB_INTEGER_MIN_MAX(long long)
WARPLAB_MIN_MAX(float, float, float, fminf, fmaxf)
WARPLAB_MIN_MAX(double, double, double, fmin, fmax)
WARPLAB_MIN_MAX(double, float, double, fmin, fmax)
WARPLAB_MIN_MAX(double, double, float, fmin, fmax)

#define WARPLAB_NAMED_MIN_MAX(prefix, T)                   \
  WARPLAB_HD T prefix##min(T a, T b) { return min(a, b); } \
  WARPLAB_HD T prefix##max(T a, T b) { return max(a, b); }
WARPLAB_NAMED_MIN_MAX(u, unsigned)
WARPLAB_NAMED_MIN_MAX(ll, long long)
WARPLAB_NAMED_MIN_MAX(ull, unsigned long long)
