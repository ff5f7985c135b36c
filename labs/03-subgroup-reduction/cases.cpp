// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/sums.hpp>

#include "shape.hpp"

namespace warplab::problem {

void list_cases(Cases& cases) { add_sum_cases(cases, Launcher::kHarness, 1 << 26); }

void state_domain(Domain& domain) { add_sum_domain(domain, 1 << 26, {summed_floats("in")}); }

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<float>("in", test["n"]);
  buffers.output<float>("out", (test["n"] + BLOCK_SIZE - 1) / BLOCK_SIZE);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  fill_with_values(data.input<float>("in"), values_of(test), random, BLOCK_SIZE);
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const Span<float> in = data.input<float>("in");
  judge_sums(test, data, verdict, "out", BLOCK_SIZE, [=](long long i) { return in[i]; });
}

}  // namespace warplab::problem
