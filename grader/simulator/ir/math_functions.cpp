#include "simulator/ir/math_functions.hpp"

#include <array>
#include <cmath>

namespace warplab::sim {
namespace {

template <double (*kFunction)(double)>
constexpr MathFunction unary(std::string_view name) {
  return {name, 1, [](double x, double /*unused*/) { return kFunction(x); }};
}

template <double (*kFunction)(double, double)>
constexpr MathFunction binary(std::string_view name) {
  return {name, 2, kFunction};
}

double sine_of_half_turns(double x) { return x == trunc(x) ? x * 0 : sin(remainder(x, 2) * M_PI); }
double cosine_of_half_turns(double x) { return sine_of_half_turns(0.5 - fabs(remainder(x, 2))); }
double normal_distribution(double x) { return erfc(-x * M_SQRT1_2) / 2; }
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double inverse_cube_root(double x) { return 1 / cbrt(x); }

// Finds by bisection the x in [-30, 30] at which an increasing function reaches y.
template <class Function>
double solve(Function function, double y) {
  double low = -30;
  double high = 30;
  double middle = 0;
  while (low < middle && middle < high) {
    (function(middle) < y ? low : high) = middle;
    middle = (low + high) / 2;
  }
  return high;
}

double inverse_erfc(double y) {
  if (std::isnan(y) || y <= 0 || y >= 2) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
  // erf is the more accurate near x = 0, and erfc in the tail.
  if (y > 1) return -inverse_erfc(2 - y);
  if (y >= 0.5) return y == 1 ? 0 : solve([](double x) { return erf(x); }, 1 - y);
  return solve([](double x) { return -erfc(x); }, -y);
}

double inverse_erf(double y) {
  if (!(fabs(y) < 0.5)) return copysign(inverse_erfc(1 - fabs(y)), y);
  return y == 0 ? y : solve([](double x) { return erf(x); }, y);
}

double inverse_normal_distribution(double y) { return -M_SQRT2 * inverse_erfc(2 * y); }

constexpr std::array kFunctions = {
    unary<cbrt>("cbrt"),
    unary<round>("round"),
    unary<erf>("erf"),
    unary<erfc>("erfc"),
    unary<exp>("exp"),
    unary<exp2>("exp2"),
    unary<expm1>("expm1"),
    unary<tgamma>("tgamma"),
    unary<log>("log"),
    unary<log2>("log2"),
    unary<log10>("log10"),
    unary<log1p>("log1p"),
    unary<sin>("sin"),
    unary<cos>("cos"),
    unary<tan>("tan"),
    unary<asin>("asin"),
    unary<acos>("acos"),
    unary<atan>("atan"),
    unary<sinh>("sinh"),
    unary<cosh>("cosh"),
    unary<tanh>("tanh"),
    unary<asinh>("asinh"),
    unary<acosh>("acosh"),
    unary<atanh>("atanh"),
    unary<exp10>("exp10"),
    unary<logb>("logb"),
    unary<log_gamma>("lgamma"),
    unary<sine_of_half_turns>("sinpi"),
    unary<cosine_of_half_turns>("cospi"),
    unary<normal_distribution>("normcdf"),
    unary<inverse_cube_root>("rcbrt"),
    unary<inverse_erf>("erfinv"),
    unary<inverse_erfc>("erfcinv"),
    unary<inverse_normal_distribution>("normcdfinv"),
    unary<j0>("j0"),
    unary<j1>("j1"),
    unary<y0>("y0"),
    unary<y1>("y1"),
    binary<fdim>("fdim"),
    binary<remainder>("remainder"),
    binary<fmod>("fmod"),
    binary<pow>("pow"),
    binary<atan2>("atan2"),
    binary<hypot>("hypot"),
    binary<copysign>("copysign"),
};

}  // namespace

std::span<const MathFunction> math_functions() { return kFunctions; }

}  // namespace warplab::sim
