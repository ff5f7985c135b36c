#include <warplab/problem/compare.hpp>
#include <warplab/problem/sizes.hpp>
namespace warplab::problem {
void list_cases(Cases& cases) {
  for_checked_sizes(Launcher::kAnswer, [&](int n) { cases.add(Tier::kChecked, {{"n", n}}); });
  cases.add(Tier::kTimed, {{"n", 1 << 17}});
}
void list_buffers(const Case& test, Buffers& buffers) {
  buffers.host_input<float>("a", test["n"]);
  buffers.host_input<float>("b", test["n"]);
  buffers.host_output<float>("c", test["n"]);
}
void fill_inputs(const Case&, const Data& data, Random& random) {
  for (float& v : data.input<float>("a")) v = 1 + random.below(100);
  for (float& v : data.input<float>("b")) v = 1 + random.below(100);
}
void judge(const Case& test, const Data& data, Verdict& verdict) {
  const auto a = data.input<float>("a"), b = data.input<float>("b");
  Comparison<float> c(data, "c");
  for (int i = 0; i < test["n"]; ++i) c.expect(i, a[i] + b[i]);
  c.report(verdict);
}
}  // namespace warplab::problem
