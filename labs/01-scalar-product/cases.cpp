// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/sums.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) { add_sum_cases(cases, Launcher::kAnswer, 1 << 26); }

void state_domain(Domain& domain) {
  add_sum_domain(domain, 1 << 26, {multiplied_floats("a"), multiplied_floats("b")});
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<float>("a", test["n"]);
  buffers.repeatable_input<float>("b", test["n"]);
  buffers.output<float>("result", 1);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  for (const char* name : {"a", "b"}) {
    fill_with_values(data.input<float>(name), values_of(test), random, test["n"], /*factors=*/2);
  }
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const Span<float> a = data.input<float>("a");
  const Span<float> b = data.input<float>("b");
  judge_sums(test, data, verdict, "result", test["n"],
             [=](long long i) { return static_cast<double>(a[i]) * b[i]; });
}

}  // namespace warplab::problem
