#include "simulator/exec/matrix_operations.hpp"

#include <bit>
#include <cmath>
#include <span>

#include "simulator/ir/definition.hpp"
#include "simulator/ir/lanes.hpp"

namespace warplab::sim {
namespace {

using RegisterRows = std::span<const MatrixRegisters::value_type>;

// The elements of an operand, line by line.
template <class T>
struct Grid {
  static constexpr size_t kMostElements = 16 * 256;

  // `convert` takes an element's bits.
  template <class Convert>
  Grid(const Fragment& fragment, RegisterRows rows, Convert convert) : length(fragment.length) {
    const uint64_t mask = low_bits(fragment.bits());
    const int run = fragment.run();
    for (int index = 0; index < fragment.elements(); ++index) {
      const auto [line, position] = fragment.place_of(0, index);
      const auto& row = rows[index / fragment.in_register()];
      const int shift = index % fragment.in_register() * fragment.bits();
      for (int lane = 0; lane < kMatrixLanes; ++lane)
        elements[(line + lane / 4) * length + position + lane % 4 * run] =
            convert(row[lane] >> shift & mask);
    }
  }

  const T* operator[](int line) const { return &elements[line * length]; }

  int length;
  std::array<T, kMostElements> elements;
};

// Gives each element of D the bits that `compute` makes of a row of A and a column of B, in either
// order, and the bits of C's element. `convert` takes the type and the bits of a factor.
template <class Convert, class Compute>
void for_each_sum(const MatrixProduct& product, const MatrixRegisters& in, MatrixRegisters& out,
                  Convert convert, Compute compute) {
  using Factors = Grid<decltype(convert(Element{}, 0))>;
  const RegisterRows b_rows = RegisterRows(in).subspan(product.a().registers());
  const RegisterRows c_rows = b_rows.subspan(product.b().registers());
  const Factors a(product.a(), in, [&](uint64_t bits) { return convert(product.a_element, bits); });
  const Factors b(product.b(), b_rows,
                  [&](uint64_t bits) { return convert(product.b_element, bits); });
  const Fragment c = product.c();
  const Fragment d = product.d();
  const Factors& by_line = d.lines_are_columns ? b : a;
  const Factors& by_position = d.lines_are_columns ? a : b;
  std::fill_n(out.begin(), d.registers(), MatrixRegisters::value_type{});
  for (int index = 0; index < d.elements(); ++index) {
    const auto [line, position] = d.place_of(0, index);
    const auto& addends = c_rows[index / c.in_register()];
    auto& sums = out[index / d.in_register()];
    const int from = index % c.in_register() * c.bits();
    const int to = index % d.in_register() * d.bits();
    for (int lane = 0; lane < kMatrixLanes; ++lane) {
      const uint64_t sum = compute(by_line[line + lane / 4], by_position[position + lane % 4 * 2],
                                   addends[lane] >> from & low_bits(c.bits()));
      sums[lane] |= (sum & low_bits(d.bits())) << to;
    }
  }
}

void multiply_integers(const MatrixProduct& product, const MatrixRegisters& in,
                       MatrixRegisters& out) {
  const auto convert = [](Element element, uint64_t bits) {
    const int sign = element == Element::kS8 ? 0x80 : element == Element::kS4 ? 0x8 : 0;
    return (static_cast<int>(bits) ^ sign) - sign;
  };
  for_each_sum(product, in, out, convert, [&](const int* a, const int* b, uint64_t c) {
    int64_t sum = static_cast<int32_t>(c);
    for (int i = 0; i < product.k; ++i)
      sum += product.counts_differences ? a[i] ^ b[i] : a[i] * b[i];
    return static_cast<uint64_t>(product.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX)
                                                   : sum);
  });
}

void multiply_doubles(const MatrixProduct& product, const MatrixRegisters& in,
                      MatrixRegisters& out) {
  const auto convert = [](Element, uint64_t bits) { return std::bit_cast<double>(bits); };
  for_each_sum(product, in, out, convert, [&](const double* a, const double* b, uint64_t c) {
    auto sum = std::bit_cast<double>(c);
    for (int i = 0; i < product.k; ++i) sum = std::fma(a[i], b[i], sum);
    return std::bit_cast<uint64_t>(sum);
  });
}

// A number, with the exponent that its bits hold. A subnormal number has the least exponent, and
// zero has one so low that it never counts.
struct Scaled {
  double value;
  int exponent;
};

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

Scaled scaled_from(Element element, uint64_t bits) {
  constexpr int kOfZero = -400;
  if (element == Element::kF16) {
    const int field = static_cast<int>(bits >> 10 & 31);
    const int significand = static_cast<int>(bits & 1023) + (field != 0 ? 1024 : 0);
    const int exponent = std::max(field, 1) - 15;
    const double size = field != 31           ? significand * power_of_two(exponent - 10)
                        : significand == 1024 ? HUGE_VAL
                                              : NAN;
    return {(bits & 0x8000) != 0 ? -size : size, significand != 0 ? exponent : kOfZero};
  }
  if (element == Element::kBf16) bits <<= 16;
  if (element == Element::kTf32) bits &= ~low_bits(13);
  const auto value = std::bit_cast<float>(static_cast<uint32_t>(bits));
  return {value, value != 0 ? std::max(static_cast<int>(bits >> 23 & 255), 1) - 127 : kOfZero};
}

// Adds `count` products to `addend` as the hardware does. It lines up all the terms with the one of
// the largest exponent, cuts each off after 25 binary places, and adds what is left exactly.
double aligned_sum(const Scaled* a, const Scaled* b, int count, Scaled addend) {
  constexpr int kPlaces = 25;
  constexpr int kLeastExponent = -133;
  int exponent = std::max(addend.exponent, kLeastExponent);
  double plain = addend.value;
  for (int i = 0; i < count; ++i) {
    exponent = std::max(exponent, a[i].exponent + b[i].exponent);
    plain += a[i].value * b[i].value;
  }
  if (!std::isfinite(plain)) return plain;
  const double scale = power_of_two(kPlaces - exponent);
  auto sum = static_cast<int64_t>(addend.value * scale);
  for (int i = 0; i < count; ++i) sum += static_cast<int64_t>(a[i].value * b[i].value * scale);
  return static_cast<double>(sum) * power_of_two(exponent - kPlaces);
}

uint64_t nearest_half(double value) {
  static const auto convert = definition_of(Opcode::kToHalf, {Type::kFloat, 8}).evaluate;
  return convert({std::bit_cast<uint64_t>(value), static_cast<uint64_t>(Rounding::kNearest)});
}

// A half is rounded to the nearest, and a float towards zero. Neither becomes a negative zero.
uint64_t rounded_sum(Element element, double sum) {
  if (element == Element::kF16) {
    const uint64_t bits = nearest_half(sum);
    return bits != 0x8000 ? bits : 0;
  }
  if (std::isnan(sum)) return INT32_MAX;
  const auto nearest = static_cast<float>(sum);
  const bool rounded_away = std::abs(nearest) > std::abs(sum) && std::abs(sum) < power_of_two(128);
  const uint32_t bits = std::bit_cast<uint32_t>(nearest) - (rounded_away ? 1 : 0);
  return bits != 0x8000'0000 ? bits : 0;
}

// If either accumulator holds floats, the sums are floats.
void multiply_floats(const MatrixProduct& product, const MatrixRegisters& in,
                     MatrixRegisters& out) {
  const bool widens = product.c_element == Element::kF16 && product.d_element == Element::kF32;
  const auto convert = [](Element element, uint64_t bits) { return scaled_from(element, bits); };
  for_each_sum(product, in, out, convert, [&](const Scaled* a, const Scaled* b, uint64_t sum) {
    if (widens) sum = rounded_sum(Element::kF32, scaled_from(Element::kF16, sum).value);
    const Element element = widens ? Element::kF32 : product.c_element;
    for (int i = 0; i < product.k; i += product.terms_at_once)
      sum = rounded_sum(
          element, aligned_sum(a + i, b + i, product.terms_at_once, scaled_from(element, sum)));
    return element == product.d_element ? sum : nearest_half(scaled_from(element, sum).value);
  });
}

// Lane 8 * M + R holds row R of matrix M, as four pairs of 16-bit elements.
void hand_out_rows(const Instruction& instruction, const MatrixRegisters& in,
                   MatrixRegisters& out) {
  for (size_t matrix = 0; matrix < instruction.out.size(); ++matrix) {
    const auto element = [&](size_t row, size_t column) {
      if (instruction.matrix_part == MatrixPart::kTurnedRows) std::swap(row, column);
      return in[column / 2][8 * matrix + row] >> column % 2 * 16 & 0xffff;
    };
    for (size_t lane = 0; lane < kMatrixLanes; ++lane)
      out[matrix][lane] = element(lane / 4, lane % 4 * 2) | element(lane / 4, lane % 4 * 2 + 1)
                                                                << 16;
  }
}

}  // namespace

void evaluate_matrix(const Instruction& instruction, const MatrixRegisters& in,
                     MatrixRegisters& out) {
  if (instruction.matrix_part != MatrixPart::kProduct) return hand_out_rows(instruction, in, out);
  const MatrixProduct& product = instruction.product;
  if (product.d_element == Element::kS32) return multiply_integers(product, in, out);
  if (product.d_element == Element::kF64) return multiply_doubles(product, in, out);
  multiply_floats(product, in, out);
}

void spread_through_matrix(const Instruction& instruction, const MatrixRegisters& in,
                           MatrixRegisters& out) {
  if (instruction.matrix_part != MatrixPart::kProduct) return hand_out_rows(instruction, in, out);
  const auto convert = [](Element, uint64_t bits) { return bits; };
  for_each_sum(instruction.product, in, out, convert,
               [&](const uint64_t* a, const uint64_t* b, uint64_t bits) {
                 for (int i = 0; i < instruction.product.k; ++i) bits |= a[i] | b[i];
                 return bits != 0 ? UINT64_MAX : 0;
               });
}

}  // namespace warplab::sim
