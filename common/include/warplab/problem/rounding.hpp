// The value of a sum of floats, and how far from it a right answer may be.
#pragma once

namespace warplab::problem {

// In whatever order `terms` floats are added, the rounding error is at most this bound times the
// sum of their magnitudes.
inline double rounding_bound(long long terms) {
  return __builtin_expm1(static_cast<double>(terms + 1) * 0x1p-24);
}

// Adds up terms, each of which is a float or the exact product of two.
class FloatSum {
 public:
  void add(double term) {
    if (term == 0) return;
    value_ += term;
    magnitude_ += __builtin_fabs(term);
    ++terms_;
    // The term is a whole multiple of the power of two that its lowest set bit stands for.
    unsigned long long bits;
    __builtin_memcpy(&bits, &term, sizeof bits);
    const int lowest = static_cast<int>(bits >> 52 & 0x7ff) + __builtin_ctzll(bits | 1ULL << 52);
    if (lowest < lowest_bit_) lowest_bit_ = lowest;
  }

  double value() const { return value_; }

  // Zero if every partial sum, in every order, fits in the 24 bits of a float.
  double tolerance() const {
    constexpr int kExponentBias = 1023 + 52;
    if (terms_ == 0 || magnitude_ <= __builtin_ldexp(0x1p24, lowest_bit_ - kExponentBias)) return 0;
    return rounding_bound(terms_) * magnitude_;
  }

 private:
  double value_ = 0;
  double magnitude_ = 0;
  long long terms_ = 0;  // adding a zero rounds nothing, so those are not counted
  int lowest_bit_ = 1 << 12;
};

}  // namespace warplab::problem
