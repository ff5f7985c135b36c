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

double sine_of_half_turns(double x) { return x == trunc(x) ? 0 : sin(remainder(x, 2) * M_PI); }
double cosine_of_half_turns(double x) { return sine_of_half_turns(0.5 - fabs(remainder(x, 2))); }
double normal_distribution(double x) { return erfc(-x * M_SQRT1_2) / 2; }
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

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
