// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/sums.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) { add_sum_cases(cases, Launcher::kAnswer, 1 << 26); }

void state_domain(Domain& domain) { add_sum_domain(domain, 1 << 26, {multiplied_floats("in")}); }

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<float>("in", test["n"]);
  buffers.output<float>("result", 1);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  fill_with_values(data.input<float>("in"), values_of(test), random, test["n"], /*factors=*/2);
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const Span<float> in = data.input<float>("in");
  judge_sums(test, data, verdict, "result", in.size, [=](long long i) {
    return static_cast<double>(in[i]) * in[i + 1 < in.size ? i + 1 : 0];
  });
}

}  // namespace warplab::problem
