// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/values.hpp>

namespace warplab::problem {
namespace {

constexpr int kLongestSide = 4096;

struct Product {
  Product(const Case& test, const Data& data)
      : rows(test["rows"]),
        columns(test["columns"]),
        depth(test["depth"]),
        a(data.input<float>("a")),
        b(data.input<float>("b")),
        c(data.output<float>("c")) {}

  // Freivalds' test, which takes far less time than the product: c w must equal a (b w), for a
  // vector w of random weights. All values are whole eighths, so the sums are exact modulo 2^64.
  bool is_right() const {
    const auto whole = [](float value) {
      return static_cast<uint64_t>(static_cast<long long>(value));
    };
    uint64_t weighed_b[kLongestSide] = {};
    for (int k = 0; k < depth; ++k) {
      for (int j = 0; j < columns; ++j) weighed_b[k] += whole(8 * b[k * columns + j]) * weight(j);
    }
    for (int i = 0; i < rows; ++i) {
      uint64_t difference = 0;
      for (int k = 0; k < depth; ++k) difference += whole(8 * a[i * depth + k]) * weighed_b[k];
      for (int j = 0; j < columns; ++j) {
        const float value = 64 * c[i * columns + j];
        if (!(__builtin_fabsf(value) < 0x1p40f) || __builtin_truncf(value) != value) return false;
        difference -= whole(value) * weight(j);
      }
      if (difference != 0) return false;
    }
    return true;
  }

  static uint64_t weight(int column) { return scramble(column + 1) | 1; }

  Comparison<float> compare(const Data& data, bool may_round) const {
    Comparison<float> comparison(data, "c");
    for (int i = 0; i < rows; ++i) {
      float sums[kLongestSide] = {};
      for (int k = 0; k < depth && !may_round; ++k) {
        for (int j = 0; j < columns; ++j) sums[j] += a[i * depth + k] * b[k * columns + j];
      }
      for (int j = 0; j < columns; ++j) {
        FloatSum sum;
        for (int k = 0; k < depth && may_round; ++k)
          sum.add(1.0 * a[i * depth + k] * b[k * columns + j]);
        comparison.expect_near(i * columns + j, sums[j] + sum.value(), sum.tolerance());
      }
    }
    return comparison;
  }

  int rows;
  int columns;
  int depth;
  Span<float> a;
  Span<float> b;
  Span<const float> c;
};

}  // namespace

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int rows, int columns, int depth) {
    cases.add(tier, {{"rows", rows}, {"columns", columns}, {"depth", depth}});
  };
  const auto add_each_way = [&](Tier tier, int first, int second, int third) {
    add(tier, first, second, third);
    add(tier, second, third, first);
    add(tier, third, first, second);
  };
  for (const int side : {1, 2, 16, 17, 64}) add(Tier::kChecked, side, side, side);
  add_each_way(Tier::kChecked, 1, 2, 3);
  add_each_way(Tier::kChecked, 33, 70, 19);
  add(Tier::kChecked, 130, 131, 5);

  for (int side = 1; side <= 70; ++side) add_each_way(Tier::kSweep, side, 1 + side % 7, 3);

  for (const int side : {128, 129, 256, 257}) add(Tier::kLadder, side, side, side);
  add_each_way(Tier::kLadder, 300, 128, 193);
  add_each_way(Tier::kLadder, kLongestSide, 3, 20);
  add_each_way(Tier::kLadder, kLongestSide - 1, 66, 1);
  add(Tier::kLadder, 2, 3, 4);

  add(Tier::kTimed, 1024, 1024, 1024);
  add(Tier::kTimed, 1001, 1150, 515);
}

void state_domain(Domain& domain) {
  domain.add({size("rows", 1, kLongestSide), size("columns", 1, kLongestSide),
              size("depth", 1, kLongestSide)},
             {multiplied_floats("a"), multiplied_floats("b")});
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<float>("a", test["rows"] * test["depth"]);
  buffers.repeatable_input<float>("b", test["depth"] * test["columns"]);
  buffers.output<float>("c", test["rows"] * test["columns"]);
}

// Every sum is exact in a float, in any order.
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const Values values = test.tier == Tier::kChecked ? Values::kIntegers : Values::kWideIntegers;
  const int depth = test["depth"];
  const Span<float> a = data.input<float>("a");
  const Span<float> b = data.input<float>("b");
  // These take half of a float's range, as the sum of four times as many terms would take all.
  fill_with_values(a, values, random, 4 * depth, 2);
  fill_with_values(b, values, random, 4 * depth, 2);
  if (test.tier == Tier::kChecked || depth == 1) return;

  // In each sum, one factor from each matrix has 12 bits, which is more than a half or TF32 keeps.
  constexpr float kLeadingBits = 3072 / 8.0f;
  for (long long i = 0; i < a.size; i += depth) a[i] += kLeadingBits;
  for (long long i = b.size - test["columns"]; i < b.size; ++i) b[i] += kLeadingBits;
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const Product product(test, data);
  if (!test.is_patterned && product.is_right()) return;
  const Comparison<float> comparison = product.compare(data, test.is_patterned);
  comparison.report(verdict);
  if (comparison.is_right()) return;
  const float right = comparison.first_expected();
  const float closeness = product.depth < 50 ? 0.01f : 0.001f;  // less than one term's share
  if (__builtin_fabsf(comparison.first_actual() - right) < __builtin_fabsf(right) * closeness) {
    return verdict.advise(
        "That is within 1% of the right value, so precision was lost. Does a value pass through a "
        "type that is narrower than float?");
  }
  verdict.suggest(product.depth % 8 != 0 && product.rows * product.columns == 1
                      ? "The depth does not fill a whole tile. Does the last, partial tile get its "
                        "round, with zeros past the end?"
                      : "A row of a is `depth` long, and a row of b or c is `columns` long. Do the "
                        "indices and their guards use the right one?");
}

// The units also set the limit on instructions, and a thin matrix takes whole tiles to cover.
void least_work(const Case& test, Work& work) {
  const int tile = test.tier == Tier::kLadder ? 64 : 1;
  work.units = 1;
  for (const char* side : {"rows", "columns", "depth"}) {
    const int tiles = (test[side] + tile - 1) / tile;
    work.units *= tiles * tile;
  }
}

}  // namespace warplab::problem
