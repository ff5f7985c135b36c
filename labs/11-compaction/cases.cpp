// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/any_order.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/sizes.hpp>

namespace warplab::problem {
namespace {

constexpr int kFullSize = 1 << 26;

enum Share : int { kHalf, kAll, kNone, kFew };
constexpr int kKeptOf256[] = {128, 256, 0, 5};

}  // namespace

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, Share share) {
    constexpr const char* kWords[] = {"half are kept", "all are kept", "none is kept",
                                      "few are kept"};
    cases.add(tier, {{"n", n}, {"limit", n % 3 == 0 ? -7 : 50}, {"share", share, kWords[share]}});
  };
  for_checked_sizes(Launcher::kAnswer, [&](int n) {
    add(Tier::kChecked, n, kAll);
    if (n > 2) add(Tier::kChecked, n, kHalf);
  });
  for (const int n : {1, 257, 4099}) add(Tier::kChecked, n, kNone);
  add(Tier::kChecked, 4099, kFew);
  for_sweep_sizes(Launcher::kAnswer,
                  [&](int n) { add(n > 520 ? Tier::kLadder : Tier::kSweep, n, kAll); });
  for_ladder_sizes(Launcher::kAnswer, usual_top(cases.warp_size()), [&](int n) {
    add(Tier::kLadder, n, kAll);
    if (n < (1 << 20)) add(Tier::kLadder, n, n % 2 == 0 ? kFew : kHalf);
  });
  add(Tier::kTimed, kFullSize, kHalf);
  add(Tier::kTimed, ragged(kFullSize), kAll);
}

void state_domain(Domain& domain) {
  for (const Share share : {kHalf, kAll, kNone, kFew}) {
    domain.add({size("n", 1, kFullSize), number("limit"), Parameter{"share", share, ""}},
               {any_integers<int>("in")});
  }
}

void list_buffers(const Case& test, Buffers& buffers) {
  buffers.repeatable_input<int>("in", test["n"]);
  buffers.output<int>("out", test["n"]);
  buffers.output<int>("count", 1);
}

// A quarter of the values lie right beside the limit. So does the last, whatever the seed. In a
// timed case the seed does not choose which are kept, since that would move the time.
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const Span<int> in = data.input<int>("in");
  const int limit = test["limit"];
  const uint64_t kept = kKeptOf256[test["share"]];
  const uint64_t spread = test.tier == Tier::kChecked ? 0x7f : 0xfffff;
  Random local = random;  // its state can stay in a register
  for (long long i = 0; i < in.size; ++i) {
    const uint64_t bits = local.next();
    const bool is_far = ((bits >> 8 & 3) != 0) & (i + 1 != in.size);
    const int distance = static_cast<int>(bits >> 16 & spread) * is_far;
    const bool is_kept = ((test.tier == Tier::kTimed ? scramble(i + 1) : bits) & 0xff) < kept;
    // Flipping every bit gives -1 - distance, with no branch for the processor to guess.
    in[i] = limit + (distance ^ -static_cast<int>(is_kept));
  }
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const int limit = test["limit"];
  const Span<int> in = data.input<int>("in");
  const Span<const int> out = data.output<int>("out");

  // A sum of hashes does not depend on the order, and spares a right answer the sorting.
  int kept = 0;
  uint64_t difference = 0;
  for (const int value : in) {
    const int keeps = static_cast<int>(value < limit);
    kept += keeps;
    difference += keeps * scramble(value + (1ULL << 40));
  }
  for (int i = 0; i < kept; ++i) difference -= scramble(out[i] + (1ULL << 40));

  Comparison<int> count(data, "count");
  count.expect(0, kept);
  count.report(verdict);
  if (count.first_actual() - static_cast<unsigned>(kept) == kPoisonWord) {
    return Comparison<int>::advise_on_unset(verdict);
  }
  if (!count.is_right()) {
    return verdict.suggest(
        "A value that equals the limit is not kept, and a lane past the end must vote no.");
  }
  if (difference == 0) return;

  std::vector<int> right;
  std::copy_if(in.begin(), in.end(), std::back_inserter(right),
               [&](int value) { return value < limit; });
  expect_in_any_order(data, "out", right, verdict);
  std::sort(right.begin(), right.end());
  for (int i = 0; i < kept; ++i) {
    const bool is_written = static_cast<unsigned>(out[i]) != kPoisonWord;
    if (!is_written || std::binary_search(right.begin(), right.end(), out[i])) continue;
    if (std::find(in.begin(), in.end(), out[i]) == in.end()) {
      return verdict.advise(
          Text("out[%d] is %d, and that value is not in the input. So it was changed "
               "on its way, as by a type that is narrower than int.",
               i, out[i]));
    }
    return verdict.advise(
        Text("out[%d] is %d, which is not below the limit, and should not be kept.", i, out[i]));
  }
  verdict.suggest(
      "The count is right, so some value went to the wrong place. A place is the block's start, "
      "plus what the warps before keep, plus what the lanes before keep.");
}

void least_work(const Case& test, Work& work) {
  work.bytes = sizeof(int) * (1 + kKeptOf256[test["share"]] / 256.0) * test["n"];
}

}  // namespace warplab::problem
