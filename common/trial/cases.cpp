#include <warplab/problem/compare.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) { cases.add(Tier::kChecked, {{"n", 100}}); }

void list_buffers(const Case& test, Buffers& buffers) { buffers.output<int>("out", test["n"]); }

void fill_inputs(const Case& /*test*/, const Data& /*data*/, Random& /*random*/) {}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  Comparison<int> out(data, "out");
  for (int i = 0; i < test["n"]; ++i) out.expect(i, i);
  out.report(verdict);
}

}  // namespace warplab::problem
