// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int rows, int columns) {
    cases.add(tier, {{"rows", rows}, {"columns", columns}});
  };
  for (const int rows : {1, 2, 31, 32, 33, 100}) {
    for (const int columns : {1, 3, 32, 33, 65}) add(Tier::kChecked, rows, columns);
  }
  for (int rows = 1; rows <= 130; ++rows) add(Tier::kSweep, rows, 131 - rows);
  add(Tier::kLadder, 1000, 1025);
  add(Tier::kLadder, 3, 70001);
  add(Tier::kLadder, 70001, 3);
  add(Tier::kLadder, 2049, 1024);
  add(Tier::kLadder, 5, 7);
  add(Tier::kTimed, 4096, 8192);
}

void state_domain(Domain& domain) {
  domain.add({size("rows", 1, 1 << 17), size("columns", 1, 1 << 17)}, {any_integers<int>("in")});
}

void list_buffers(const Case& test, Buffers& buffers) {
  const long long elements = 1LL * test["rows"] * test["columns"];
  buffers.repeatable_input<int>("in", elements);
  buffers.output<int>("out", elements);
}

void fill_inputs(const Case& /*test*/, const Data& data, Random& random) {
  for (int& value : data.input<int>("in")) value = static_cast<int>(random.next() >> 44);
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const long long rows = test["rows"];
  const long long columns = test["columns"];
  const Span<int> in = data.input<int>("in");
  Comparison<int> out(data, "out");
  for (long long column = 0; column < columns; ++column) {
    for (long long row = 0; row < rows; ++row) {
      out.expect(column * rows + row, in[row * columns + column]);
    }
  }
  out.report(verdict);
  if (verdict.is_wrong() && rows != columns) {
    verdict.suggest("A row of `in` has `columns` elements, and a row of `out` has `rows`.");
  }
}

}  // namespace warplab::problem
