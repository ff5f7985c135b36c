// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/sizes.hpp>
#include "rule.hpp"

namespace warplab::problem {
namespace {

constexpr int kMostSteps = 40;
constexpr int kFullSize = 1 << 24;

// The right row is worked out in pieces, each of which depends only on the cells near it.
constexpr int kPiece = 4096;
constexpr int kWidth = kPiece + 2 * kMostSteps;

template <typename Visit>
void walk(Span<unsigned> in, int steps, Visit visit) {
  unsigned cells[2][kWidth] = {};
  for (long long start = 0; start < in.size; start += kPiece) {
    const long long first = start - kMostSteps;
    const int begin = first < 0 ? kMostSteps : 0;
    const int end = static_cast<int>(in.size - first < kWidth ? in.size - first : kWidth);
    for (int j = 0; j < kWidth; ++j) {
      cells[0][j] = j >= begin && j < end ? in[first + j] : 0;
      cells[1][j] = 0;
    }
    for (int step = 0; step < steps; ++step) {
      const unsigned* now = cells[step % 2];
      for (int j = begin > 1 ? begin : 1; j < end && j < kWidth - 1; ++j) {
        cells[1 - step % 2][j] = next_value(now[j - 1], now[j], now[j + 1]);
      }
    }
    for (int j = kMostSteps; j < end && j < kMostSteps + kPiece; ++j) {
      visit(first + j, cells[steps % 2][j]);
    }
  }
}

}  // namespace

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, int steps) {
    cases.add(tier, {{"n", n}, {"steps", steps}});
  };
  for_checked_sizes(Launcher::kHarness, [&](int n) { add(Tier::kChecked, n, 1 + n % 3); });
  for (const int steps : {1, 2, 4, 9, 17, 33}) {
    add(Tier::kChecked, 5, steps);
    add(Tier::kChecked, 4099, steps);
  }
  for_sweep_sizes(Launcher::kAnswer, [&](int n) { add(Tier::kSweep, n, 2); });
  for (int steps = 1; steps <= kMostSteps; ++steps) add(Tier::kSweep, 2500 + 43 * steps, steps);
  for_ladder_sizes(Launcher::kAnswer, 22, [&](int n) {
    add(Tier::kLadder, n, n < (1 << 17) ? kMostSteps - n % 29 : 2 + n % 3);
  });
  add(Tier::kTimed, kFullSize, 16);
  add(Tier::kTimed, ragged(kFullSize), 9);
}

void state_domain(Domain& domain) {
  domain.add({size("n", 1, kFullSize), size("steps", 1, kMostSteps)},
             {any_integers<unsigned>("in")});
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<unsigned>("in", test["n"]);
  buffers.output<unsigned>("out", test["n"]);
  buffers.scratch<unsigned>("scratch", test["n"]);
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  const bool is_small = test.tier == Tier::kChecked;
  for (unsigned& cell : data.input<unsigned>("in")) {
    cell = static_cast<unsigned>(is_small ? 1 + random.below(9) : random.next());
  }
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const int steps = test["steps"];
  const Span<const unsigned> out = data.output<unsigned>("out");
  Comparison<unsigned> comparison(data, "out");
  bool only_at_the_ends = out.size > 2 * steps;  // a shorter row has nothing else
  long long first_wrong = -1;
  long long end_of_run = -1;  // of the wrong cells that follow the first
  walk(data.input<unsigned>("in"), steps, [&](long long i, unsigned right) {
    comparison.expect(i, right);
    if (out[i] == right) return;
    only_at_the_ends &= i < steps || i >= out.size - steps;
    if (first_wrong < 0) first_wrong = end_of_run = i;
    if (end_of_run == i) ++end_of_run;
  });
  comparison.report(verdict);
  if (comparison.is_right()) return;
  const bool is_inside = first_wrong > 0 && end_of_run < out.size;
  const Text cells =
      end_of_run == first_wrong + 1
          ? Text("Cell %lld is the first that is wrong.", first_wrong)
          : Text("The first wrong cells are %lld to %lld.", first_wrong, end_of_run - 1);
  const char* cause = "Follow that through each step by hand, with 0 beyond the ends of the row.";
  if (is_inside) cause = "If two blocks meet there, is the halo as wide as the steps of a launch?";
  if (only_at_the_ends)
    cause = "Only cells near the ends are wrong. Does the value beyond them stay 0 in every step?";
  verdict.suggest(Text("%s %s", cells.c_str(), cause));
}

void least_work(const Case& test, Work& work) { work.units = 1.0 * test["n"] * test["steps"]; }

}  // namespace warplab::problem
