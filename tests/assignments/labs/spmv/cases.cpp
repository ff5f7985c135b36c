#include <warplab/problem/compare.hpp>
namespace warplab::problem {
// Rows of 8 entries, and one hub row, number "hub", of "heavy" entries.
void list_cases(Cases& cases) {
  for (int n : {1, 33, 300}) cases.add(Tier::kChecked, {{"n", n}, {"heavy", 100}, {"hub", n / 2}});
  cases.add(Tier::kTimed, {{"n", 1 << 16}, {"heavy", 20000}, {"hub", 30000}});
}
void list_buffers(const Case& test, Buffers& buffers) {
  const int n = test["n"], entries = 8 * (n - 1) + test["heavy"];
  buffers.input<int>("columns", entries);
  buffers.input<int>("offsets", n + 1);
  buffers.input<float>("values", entries);
  buffers.input<float>("x", n);
  buffers.output<float>("y", n);
}
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const int n = test["n"], hub = test["hub"], heavy = test["heavy"];
  const auto offsets = data.input<int>("offsets");
  offsets[0] = 0;
  for (int r = 0; r < n; ++r) offsets[r + 1] = offsets[r] + (r == hub ? heavy : 8);
  for (int& c : data.input<int>("columns")) c = random.below(n);
  for (float& v : data.input<float>("values")) v = 1 + random.below(4);
  for (float& v : data.input<float>("x")) v = 1 + random.below(4);
}
void judge(const Case& test, const Data& data, Verdict& verdict) {
  const auto offsets = data.input<int>("offsets"), columns = data.input<int>("columns");
  const auto values = data.input<float>("values"), x = data.input<float>("x");
  Comparison<float> y(data, "y");
  for (int r = 0, n = test["n"]; r < n; ++r) {
    float sum = 0;
    for (int e = offsets[r]; e < offsets[r + 1]; ++e) sum += values[e] * x[columns[e]];
    y.expect(r, sum);
  }
  y.report(verdict);
}
}  // namespace warplab::problem
