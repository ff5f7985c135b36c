#include <cmath>
#include <warplab/problem/compare.hpp>
namespace warplab::problem {
void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int part, int rows, int columns, int file = 0) {
    cases.add(tier, {{"part", part, part ? "part B" : "part A"},
                     {"rows", rows},
                     {"columns", columns},
                     {"file", file}});
  };
  for (int part : {0, 1})
    for (int rows : {1, 3})
      for (int columns : {2, 31, 33, 256, 257, 1000}) add(Tier::kChecked, part, rows, columns);
  add(Tier::kChecked, 1, 4, 50, 1);
  add(Tier::kLadder, 0, 40, 1025);
  add(Tier::kLadder, 1, 40, 1025);
  add(Tier::kTimed, 1, 512, 512);
}
void list_buffers(const Case& test, Buffers& buffers) {
  const long long elements = 1LL * test["rows"] * test["columns"];
  buffers.repeatable_input<float>("in", elements);
  buffers.output<float>("out", test["part"] ? elements : test["rows"]);
}
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const Span<float> in = data.input<float>("in");
  if (test["file"] == 0) {
    for (float& v : in) v = random.below(2000) / 100.f - 10;
    return;
  }
  const Span<const double> logits = test.numbers_in(Text("logits%d.txt", test["file"]));
  for (long long i = 0; i < in.size; ++i) in[i] = logits[i];
}
void judge(const Case& test, const Data& data, Verdict& verdict) {
  const long long rows = test["rows"], columns = test["columns"];
  const auto in = data.input<float>("in");
  Comparison<float> out(data, "out");
  for (long long r = 0; r < rows; ++r) {
    double top = -1e30, sum = 0;
    for (long long c = 0; c < columns; ++c) top = std::fmax(top, in[r * columns + c]);
    if (!test["part"]) {
      out.expect(r, top);
      continue;
    }
    for (long long c = 0; c < columns; ++c) sum += std::exp(in[r * columns + c] - top);
    for (long long c = 0; c < columns; ++c) {
      const double want = std::exp(in[r * columns + c] - top) / sum;
      out.expect_near(r * columns + c, want, 1e-4 * want);
    }
  }
  out.report(verdict);
}
}  // namespace warplab::problem
