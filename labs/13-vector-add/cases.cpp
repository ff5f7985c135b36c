// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/sizes.hpp>

namespace warplab::problem {

constexpr int kFullSize = 1 << 21;

void list_cases(Cases& cases) {
  for_checked_sizes(Launcher::kAnswer, [&](int n) { cases.add(Tier::kChecked, {{"n", n}}); });
  for_ladder_sizes(Launcher::kAnswer, 18, [&](int n) { cases.add(Tier::kLadder, {{"n", n}}); });
  cases.add(Tier::kTimed, {{"n", ragged(kFullSize)}});
}

void state_domain(Domain& domain) {
  domain.add({size("n", 1, kFullSize)}, {summed_floats("a"), summed_floats("b")});
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.host_input<float>("a", test["n"]);
  buffers.host_input<float>("b", test["n"]);
  buffers.host_output<float>("c", test["n"]);
}

// Quarters are exact in a float, and still easy to add up on paper.
void fill_inputs(const Case& /*test*/, const Data& data, Random& random) {
  for (const char* name : {"a", "b"}) {
    for (float& value : data.input<float>(name)) value = 1 + 0.25F * random.below(400);
  }
}

void judge(const Case& /*test*/, const Data& data, Verdict& verdict) {
  const Span<float> a = data.input<float>("a");
  const Span<float> b = data.input<float>("b");
  Comparison<float> c(data, "c");
  for (long long i = 0; i < a.size; ++i) c.expect(i, a[i] + b[i]);
  c.report(verdict);
  if (c.is_right()) return;
  verdict.suggest(
      "Does every element have a thread? Does each copy move n * sizeof(float) bytes, in the right "
      "direction?");
}

}  // namespace warplab::problem
