// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/any_order.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/sizes.hpp>

namespace warplab::problem {

// No case keeps nothing, since a skeleton would get that one right.
void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, int percent) {
    cases.add(tier, {{"n", n}, {"percent_kept", percent}});
  };
  for_checked_sizes(Launcher::kAnswer, [&](int n) {
    for (const int percent : {1, 50, 100}) add(Tier::kChecked, n, percent);
  });
  for_sweep_sizes(Launcher::kAnswer, [&](int n) { add(Tier::kSweep, n, 90); });
  for_ladder_sizes(Launcher::kAnswer, /*top=*/21, [&](int n) { add(Tier::kLadder, n, 50); });
  add(Tier::kTimed, 1 << 23, 10);
}

void state_domain(Domain& domain) {
  for (const int percent : {50, 1, 90, 100}) {
    domain.add({size("n", 1, 1 << 23), Parameter{"percent_kept", percent}},
               {any_integers<int>("in")});
  }
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.input<int>("in", test["n"]);
  buffers.output<int>("out", test["n"]);
  buffers.in_out<int>("count", 1);
}

// The last element is always kept, so that losing it always shows. The count is left at zero.
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const Span<int> in = data.input<int>("in");
  const unsigned percent = test["percent_kept"];
  for (int& value : in) {
    const bool kept = random.below(100) < percent || &value == in.end() - 1;
    value = kept ? 1 + static_cast<int>(random.below(1000000)) : -static_cast<int>(random.below(9));
  }
}

void judge(const Case& /*test*/, const Data& data, Verdict& verdict) {
  std::vector<int> kept;
  for (const int value : data.input<int>("in")) {
    if (value > 0) kept.push_back(value);
  }
  Comparison<int> count(data, "count");
  count.expect(0, static_cast<int>(kept.size()));
  count.report(verdict);
  expect_in_any_order(data, "out", kept, verdict);
}

}  // namespace warplab::problem
