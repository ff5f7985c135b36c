// The cases of this lab, their buffers and inputs, and the verdict on what comes back.
#include <warplab/problem/scans.hpp>
#include "slot.hpp"

namespace warplab::problem {
namespace {

constexpr int kFullSize = 1 << 26;

constexpr int kMostSlots = 8192;
constexpr Parameter kFromEachSlot = {"alone", 1, "look_back alone"};
constexpr Parameter kFromLastSlot = {"alone", 2, "look_back alone, from the last slot"};

bool is_alone(const Case& test) { return test["alone"] != 0; }
int look_backs(const Case& test) { return test["alone"] == kFromEachSlot.value ? test["n"] : 1; }

// Some running totals lie side by side, and some several warps' worth of slots apart. More than a
// warp's worth of totals are the identity. What a slot's state does not vouch for is rubbish.
void fill_slots(Span<Slot> slots, Random& random) {
  const auto any_function = [&] { return static_cast<int>(random.next() | 1U << 16); };
  int running_total = Compose::identity;
  for (int tile = 0; tile < slots.size; ++tile) {
    const bool is_neutral = tile >= 150 && tile < 230;
    const int total = is_neutral ? Compose::identity : any_function();
    running_total = Compose::combine(running_total, total);
    const bool is_running = tile == 0 || tile == 3 || tile == 4 || tile == 80;
    slots[tile] = is_running ? Slot{RUNNING_TOTAL, any_function(), running_total}
                             : Slot{TOTAL, total, any_function()};
  }
}

void judge_look_back(const Case& test, const Data& data, Verdict& verdict) {
  Comparison<int> comparison(data, "running_totals");
  int total = Compose::identity;
  const int untried = test["n"] - look_backs(test);
  int tile = 0;
  int running = 0;  // the nearest slot with a running total
  for (const Slot& slot : data.input<Slot>("slots")) {
    if (slot.state == RUNNING_TOTAL) running = tile;
    total = slot.state == TOTAL ? Compose::combine(total, slot.total) : slot.running_total;
    if (++tile > untried) comparison.expect(tile - 1 - untried, total);
    if (comparison.is_right()) continue;
    verdict.wrong(Text("look_back(slots, %d) returns 0x%08x, expected 0x%08x", tile,
                       static_cast<unsigned>(comparison.first_actual()),
                       static_cast<unsigned>(total)));
    verdict.advise(
        Text("The nearest running total is in slot %d, and %d totals follow it. Combine "
             "just those, with the earlier on the left.",
             running, tile - 1 - running));
    return;
  }
}

}  // namespace

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, Values values) {
    cases.add(tier, {{"n", n}, values_parameter(values), {"alone", 0, "the whole scan"}});
  };
  for (const int n : {1, 2, 3, 33, 1025, 16384, 16385, 32769, 70001, 140001}) {
    add(Tier::kChecked, n, Values::kFunctions);
  }
  for (const int n : {1, 6, 40000}) add(Tier::kChecked, n, Values::kIntegers);
  for (const int n : {1, 5, 250}) {
    cases.add(Tier::kChecked, {{"n", n}, values_parameter(Values::kFunctions), kFromEachSlot});
  }
  cases.add(Tier::kSweep, {{"n", kMostSlots}, values_parameter(Values::kFunctions), kFromLastSlot});
  for (int n = 4; n <= 40; ++n) add(Tier::kSweep, n, Values::kFunctions);
  for (int n = 1024; n <= 32768; n += 1024) add(Tier::kSweep, n + n % 3 - 1, Values::kFunctions);
  for_ladder_sizes(Launcher::kAnswer, usual_top(cases.warp_size()) - 1,
                   [&](int n) { add(Tier::kLadder, n, Values::kFunctions); });
  add(Tier::kTimed, kFullSize, Values::kWideIntegers);
  add(Tier::kTimed, ragged(kFullSize), Values::kFunctions);
}

void state_domain(Domain& domain) {
  for (const Values values : {Values::kFunctions, Values::kWideIntegers, Values::kIntegers}) {
    domain.add({size("n", 1, kFullSize), operator_parameter(values),
                Parameter{"alone", 0, "the whole scan"}},
               {scanned_ints("in", values)});
  }
  domain.add({size("n", 1, 300), operator_parameter(Values::kFunctions), kFromEachSlot}, {});
  domain.add({size("n", 1, kMostSlots), operator_parameter(Values::kFunctions), kFromLastSlot}, {});
}

void list_buffers(const Case& test, Buffers& buffers) {
  if (is_alone(test)) {
    buffers.input<Slot>("slots", test["n"]);
    buffers.output<int>("running_totals", look_backs(test));
    return;
  }
  buffers.repeatable_input<int>("in", test["n"]);
  buffers.output<int>("out", test["n"]);
  buffers.scratch<int>("scratch", test["n"] / 16 + 65536);  // as lab.hpp promises
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  if (is_alone(test)) return fill_slots(data.input<Slot>("slots"), random);
  fill_with_values(data.input<int>("in"), values_of(test), random, test["n"]);
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  if (is_alone(test)) return judge_look_back(test, data, verdict);
  judge_scan(test, data, verdict, "in", "out", test["n"], Scan::kInclusive);
}

}  // namespace warplab::problem
