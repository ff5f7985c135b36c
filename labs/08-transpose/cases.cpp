// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int rows, int columns) {
    cases.add(tier, {{"rows", rows}, {"columns", columns}});
  };
  const auto add_both_ways = [&](Tier tier, int one, int other) {
    add(tier, one, other);
    add(tier, other, one);
  };
  for (const int side : {1, 2, 32, 33, 64, 96}) add(Tier::kChecked, side, side);
  for (const int side : {2, 3, 31, 33, 65}) add_both_ways(Tier::kChecked, 1, side);
  add_both_ways(Tier::kChecked, 3, 5);
  add_both_ways(Tier::kChecked, 31, 33);
  add_both_ways(Tier::kChecked, 32, 64);
  add_both_ways(Tier::kChecked, 70, 135);

  for (int side = 1; side <= 160; ++side) add_both_ways(Tier::kSweep, side, side * 37 % 71 + 1);

  for (int side = 128; side <= 2048; side *= 2) {
    add_both_ways(Tier::kLadder, side, side / 2);
    add_both_ways(Tier::kLadder, side + 1, side - 4);
  }
  add_both_ways(Tier::kLadder, 65536, 1);
  add_both_ways(Tier::kLadder, 65535, 35);
  add(Tier::kLadder, 3, 2);

  add(Tier::kTimed, 4096, 16384);
  add(Tier::kTimed, 9001, 7453);
}

void state_domain(Domain& domain) {
  domain.add({size("rows", 1, 65536), size("columns", 1, 65536)}, {any_floats("in")});
}

void list_buffers(const Case& test, Buffers& buffers) {
  const int elements = test["rows"] * test["columns"];
  buffers.repeatable_input<float>("in", elements);
  buffers.output<float>("out", elements);
}

// A small case counts upwards, so that a value tells where it came from. The others have finite
// floats of every size.
void fill_inputs(const Case& test, const Data& data, Random& random) {
  constexpr unsigned kExponent = 0x7f800000;
  float next = static_cast<float>(1 + 100 * random.below(9));
  for (float& value : data.input<float>("in")) {
    auto bits = static_cast<unsigned>(random.next());
    if ((bits & kExponent) == kExponent) bits -= kExponent;
    __builtin_memcpy(&value, &bits, sizeof value);
    if (test.tier == Tier::kChecked) value = next++;
  }
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const long long rows = test["rows"];
  const long long columns = test["columns"];
  const Span<float> in = data.input<float>("in");
  const Span<const float> out = data.output<float>("out");

  // In bands of rows, which stay in the cache.
  constexpr int kBand = 16;
  bool is_right = true;
  for (long long band = 0; band < rows; band += kBand) {
    for (long long column = 0; column < columns; ++column) {
      for (long long row = band; row < band + kBand && row < rows; ++row) {
        is_right &= out[column * rows + row] == in[row * columns + column];
      }
    }
  }
  if (is_right) return;

  Comparison<float> comparison(data, "out");
  for (long long i = 0; i < out.size; ++i) comparison.expect(i, in[i % rows * columns + i / rows]);
  comparison.report(verdict);
  for (long long i = 0; i < in.size && test.tier == Tier::kChecked && !test.is_patterned; ++i) {
    if (in[i] != comparison.first_actual()) continue;
    const long long right = static_cast<long long>(comparison.first_expected() - in[0]);
    verdict.advise(
        Text("That value comes from row %lld, column %lld of `in`, and the right one "
             "from row %lld, column %lld. The tiles must change places, and each must "
             "be turned over too. A row of `out` is `rows` long.",
             i / columns, i % columns, right / columns, right % columns));
  }
}

}  // namespace warplab::problem
