// A lab for tests: the sum of each 256 floats, or an inclusive scan of each warp's ints.
#include <warplab/problem/scans.hpp>
#include <warplab/problem/sums.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) {
  cases.add(Tier::kChecked, {{"n", 1}, values_parameter(Values::kIntegers)});
  cases.add(Tier::kTimed, {{"n", 100000}, values_parameter(Values::kWideIntegers)});
  cases.add(Tier::kTimed, {{"n", 100000}, values_parameter(Values::kFunctions)});
}

void list_buffers(const Case& test, Buffers& buffers) {
  const bool scans = values_of(test) == Values::kFunctions;
  buffers.input<int>("in", test["n"]);
  buffers.output<int>("out", scans ? test["n"] : (test["n"] + 255) / 256);
  buffers.scratch<int>("scratch", 16);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  if (values_of(test) == Values::kFunctions) {
    fill_with_values(data.input<int>("in"), Values::kFunctions, random, test.warp_size);
  } else {
    fill_with_values(data.input<float>("in"), values_of(test), random, 256);
  }
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  if (values_of(test) == Values::kFunctions) {
    return judge_scan(test, data, verdict, "in", "out", test.warp_size, Scan::kInclusive);
  }
  const Span<float> in = data.input<float>("in");
  judge_sums(test, data, verdict, "out", 256, [=](long long i) { return in[i]; });
}

}  // namespace warplab::problem
