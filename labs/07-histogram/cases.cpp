// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/sizes.hpp>
#include <warplab/problem/values.hpp>

namespace warplab::problem {
namespace {

constexpr int kBins = 256;
constexpr int kFullSize = 1 << 26;

// A bin that is too narrow overflows only where nearly every byte is the same.
enum Skew : int { kUniform, kMostlyOne, kAllOne };

}  // namespace

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, Skew skew) {
    constexpr const char* kWords[] = {"all values", "mostly one value", "only one value"};
    cases.add(tier, {{"n", n}, {"skew", skew, kWords[skew]}});
  };
  for_checked_sizes(Launcher::kAnswer, [&](int n) {
    add(Tier::kChecked, n, kUniform);
    if (n > 32) add(Tier::kChecked, n, kMostlyOne);
  });
  for_sweep_sizes(Launcher::kAnswer, [&](int n) { add(Tier::kSweep, n, kUniform); });
  for_ladder_sizes(Launcher::kAnswer, usual_top(cases.warp_size()),
                   [&](int n) { add(Tier::kLadder, n, n % 2 == 0 ? kMostlyOne : kUniform); });
  add(Tier::kTimed, kFullSize, kUniform);
  add(Tier::kTimed, kFullSize, kAllOne);
  add(Tier::kTimed, ragged(kFullSize), kMostlyOne);
}

void state_domain(Domain& domain) {
  for (const Skew skew : {kUniform, kMostlyOne, kAllOne}) {
    domain.add({size("n", 1, kFullSize), Parameter{"skew", skew, ""}},
               {any_integers<unsigned char>("in")});
  }
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<unsigned char>("in", test["n"]);
  buffers.output<unsigned>("counts", kBins);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  const Span<unsigned char> in = data.input<unsigned char>("in");
  const int skew = test["skew"];
  const int favourite = static_cast<int>(random.below(kBins));
  fill_from_choices(in, random, [&](int choice) {
    if (skew == kUniform) return choice;
    return skew == kMostlyOne && choice % 8 == 0 ? choice + choice / 32 : favourite;
  });
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  unsigned right[kBins] = {};
  for (const unsigned char byte : data.input<unsigned char>("in")) ++right[byte];

  Comparison<unsigned> counts(data, "counts");
  for (int bin = 0; bin < kBins; ++bin) counts.expect(bin, right[bin]);
  counts.report(verdict);
  if (counts.is_right()) return;

  if (counts.first_actual() - counts.first_expected() == kPoisonWord) {
    return verdict.advise(
        "This count was not cleared. Clear all of `counts` before the launch: gpuMemsetAsync takes "
        "a size in bytes.");
  }
  long long total = 0;
  for (const unsigned count : data.output<unsigned>("counts")) total += count;
  for (int bin = 0; bin < kBins; ++bin) {
    const unsigned count = data.output<unsigned>("counts")[bin];
    if (count >= right[bin] || (right[bin] - count) % (1 << 16) != 0) continue;
    return verdict.advise(
        Text("counts[%d] is %u in place of %u, which is right modulo 2^16. Does a count pass "
             "through 16 bits?",
             bin, count, right[bin]));
  }
  if (total < test["n"]) {
    verdict.suggest(Text("The counts add up to %lld, so %lld bytes did not reach the result.",
                         total, test["n"] - total));
  } else if (total > test["n"]) {
    verdict.suggest(
        Text("The counts add up to %lld, so something was counted that is not in the "
             "input, or was counted twice.",
             total));
  }
}

}  // namespace warplab::problem
