// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/scans.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) { add_scan_cases(cases, Launcher::kAnswer, 1 << 26); }

void state_domain(Domain& domain) { add_scan_domain(domain, 1 << 26, "in"); }

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<int>("in", test["n"]);
  buffers.output<int>("out", test["n"]);
  buffers.scratch<int>("scratch", test["n"] / 16 + 65536);  // as lab.hpp promises
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  fill_with_values(data.input<int>("in"), values_of(test), random, test["n"]);
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  judge_scan(test, data, verdict, "in", "out", test["n"], Scan::kInclusive);
}

}  // namespace warplab::problem
