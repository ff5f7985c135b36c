// The math functions that NVIDIA's libdevice would supply, computed by the host's library. Results
// can differ from a GPU's in the last bits.
#include <cmath>

#include "simulator/decode/families/lanewise.hpp"

namespace warplab::sim {
namespace {

using Arguments = std::array<double, 3>;

struct MathFunction {
  std::string_view name;
  size_t arguments;
  double (*compute)(const Arguments&);
};

template <double (*kFunction)(double)>
constexpr MathFunction unary(std::string_view name) {
  return {name, 1, [](const Arguments& x) { return kFunction(x[0]); }};
}

template <double (*kFunction)(double, double)>
constexpr MathFunction binary(std::string_view name) {
  return {name, 2, [](const Arguments& x) { return kFunction(x[0], x[1]); }};
}

double inverse_root(double x) { return 1 / sqrt(x); }
double sine_of_half_turns(double x) { return x == trunc(x) ? 0 : sin(remainder(x, 2) * M_PI); }
double cosine_of_half_turns(double x) { return sine_of_half_turns(0.5 - fabs(remainder(x, 2))); }
double normal_distribution(double x) { return erfc(-x * M_SQRT1_2) / 2; }
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

constexpr std::array kFunctions = {
    unary<fabs>("fabs"),
    unary<sqrt>("sqrt"),
    unary<inverse_root>("rsqrt"),
    unary<cbrt>("cbrt"),
    unary<floor>("floor"),
    unary<ceil>("ceil"),
    unary<trunc>("trunc"),
    unary<round>("round"),
    unary<rint>("rint"),
    unary<nearbyint>("nearbyint"),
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
    binary<fmin>("fmin"),
    binary<fmax>("fmax"),
    binary<fmod>("fmod"),
    binary<pow>("pow"),
    binary<atan2>("atan2"),
    binary<hypot>("hypot"),
    binary<copysign>("copysign"),
};

template <class T>
void run_function(const Instruction& instruction, const Step& step) {
  for (const int lane : LanesOf(step.mask)) {
    Arguments arguments = {};
    for (size_t i = 0; i < instruction.in.size(); ++i) {
      arguments[i] = from_bits<T>(step.in(instruction.in[i])[lane]);
    }
    const double result = kFunctions[instruction.index].compute(arguments);
    step.out(instruction.out[0])[lane] = to_bits(static_cast<T>(result));
  }
}

// Rounding twice, through double, would defeat its purpose.
template <class T>
T fused(T a, T b, T c) {
  return std::fma(a, b, c);
}

template <class T>
bool emit_as(Decoder& decoder, std::string_view name, Instruction call) {
  call.op = Op::kCompute;
  call.type = {Type::kFloat, sizeof(T)};
  if (name == "fma" && call.in.size() == 3) call.run = lanewise<fused<T>>;
  for (uint32_t i = 0; i < kFunctions.size(); ++i) {
    if (kFunctions[i].name != name || kFunctions[i].arguments != call.in.size()) continue;
    call.run = run_function<T>;
    call.index = i;
    const bool is_cheap = name == "fabs" || name == "fmin" || name == "fmax";
    call.cost_class = is_cheap ? CostClass::kSimple : CostClass::kDivide;
  }
  if (call.run != nullptr) decoder.emit(call);
  return call.run != nullptr;
}

}  // namespace

bool emit_math_function(Decoder& decoder, const std::string& name, const Instruction& call) {
  constexpr std::string_view kPrefix = "__nv_";
  if (!name.starts_with(kPrefix) || call.out.size() != 1) return false;
  const std::string_view stem = std::string_view(name).substr(kPrefix.size());
  if (emit_as<double>(decoder, stem, call)) return true;
  return stem.ends_with('f') && emit_as<float>(decoder, stem.substr(0, stem.size() - 1), call);
}

}  // namespace warplab::sim
