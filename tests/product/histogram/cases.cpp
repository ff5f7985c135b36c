#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/sizes.hpp>

namespace warplab::problem {

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, bool skewed) {
    cases.add(tier, {{"n", n}, {"skewed", skewed, skewed ? "mostly one value" : "all values"}});
  };
  for_checked_sizes(Launcher::kAnswer, [&](int n) { add(Tier::kChecked, n, false); });
  for_sweep_sizes(Launcher::kAnswer, [&](int n) { add(Tier::kSweep, n, false); });
  for_ladder_sizes(Launcher::kAnswer, 22, [&](int n) { add(Tier::kLadder, n, true); });
  add(Tier::kTimed, 1 << 25, false);
}

void state_domain(Domain& domain) {
  domain.add({size("n", 1, 1 << 25), Parameter{"skewed", false, "all values"}},
             {any_integers<unsigned char>("in"), integers<unsigned>("counts", 0, 1e9)});
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<unsigned char>("in", test["n"]);
  buffers.in_out<unsigned>("counts", 256);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  const bool skewed = test["skewed"] != 0;
  for (unsigned char& value : data.input<unsigned char>("in")) {
    value = skewed && random.below(8) != 0 ? 200 : random.below(256);
  }
  for (unsigned& count : data.input<unsigned>("counts")) count = random.below(10);
}

void judge(const Case& /*test*/, const Data& data, Verdict& verdict) {
  unsigned found[256] = {};
  for (const unsigned char value : data.input<unsigned char>("in")) ++found[value];

  const Span<unsigned> before = data.input<unsigned>("counts");
  Comparison<unsigned> counts(data, "counts");
  for (int bin = 0; bin < 256; ++bin) counts.expect(bin, before[bin] + found[bin]);
  counts.report(verdict);
  if (!counts.is_right() && counts.first_actual() < counts.first_expected()) {
    verdict.advise("Some bytes were not counted. Is every bin of each block added to the result?");
  }
}

}  // namespace warplab::problem
