// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/scans.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) { add_scan_cases(cases, Launcher::kHarness, 1 << 26); }

void state_domain(Domain& domain) { add_scan_domain(domain, 1 << 26, "in"); }

// A timed call leaves out the second output, whose memory traffic would hide the scan's cost.
void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<int>("in", test["n"]);
  buffers.output<int>("exclusive", test["n"]);
  buffers.output<int>("inclusive", test.tier == Tier::kTimed ? 0 : test["n"]);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  fill_with_values(data.input<int>("in"), values_of(test), random, test.warp_size);
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  judge_scan(test, data, verdict, "in", "exclusive", test.warp_size, Scan::kExclusive);
  if (test.tier != Tier::kTimed) {
    judge_scan(test, data, verdict, "in", "inclusive", test.warp_size, Scan::kInclusive);
  }
}

}  // namespace warplab::problem
