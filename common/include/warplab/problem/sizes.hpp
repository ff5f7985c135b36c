// The usual sizes of each tier, for a problem with one size n. Each for_..._sizes function calls
// `add(n)` once for each size.
#pragma once

#include <initializer_list>

namespace warplab::problem {

// Who launches the kernels, and so chooses the grid. An answer that does this itself has more ways
// to go wrong, so it is tested at more sizes.
enum class Launcher : bool { kHarness, kAnswer };

// Sizes with every remainder mod 8, and sizes at and next to multiples of a warp and of a block.
template <typename Add>
void for_checked_sizes(Launcher launcher, Add add) {
  for (int n = 1; n <= 8; ++n) add(n);
  for (const int n : {31, 32, 33, 63, 64, 65, 128, 255, 256, 257, 769, 1023, 1024, 1025}) add(n);
  if (launcher == Launcher::kHarness) return;
  for (const int n : {4099, 70001}) add(n);
}

// Every n up to a few blocks. The order is shuffled, so that small calls follow large ones, and so
// that a run which stops early has still seen a fair sample.
template <typename Add>
void for_sweep_sizes(Launcher launcher, Add add) {
  const int count = launcher == Launcher::kHarness ? 768 : 1056;
  constexpr int kStep = 401;  // shares no factor with `count`, so every size is reached once
  for (int turn = 0; turn < count; ++turn) add(turn * kStep % count + 1);
}

// The usual `top` for for_ladder_sizes. The largest size takes the longest, and only some cards
// have 64 lanes, so at that width the ladder stops one step earlier.
constexpr int usual_top(int warp_size) { return warp_size == 64 ? 23 : 24; }

// Sizes that rise to 2^top + 1, and then two small ones, which catch state that a large call has
// left behind.
template <typename Add>
void for_ladder_sizes(Launcher launcher, int top, Add add) {
  for (int k = 10; k <= top; ++k) {
    const int power = 1 << k;
    if (k <= 20) add(power);
    add(power + 1);
    if (k > 20 || launcher == Launcher::kHarness) continue;
    // Between the powers of two come sizes that leave various remainders, and exact multiples of
    // tiles whose sizes are not powers of two.
    add(power / 4 * 5 + 32 * (k % 4));
    if (k == 19) add((3 * 5 * 7) << 13);
    if (k == 20) add((9 * 11 * 13) << 10);
    add(power / 8 * 15 - 1 - k % 7);
  }
  add(1000);
  add(1);
}

// The timed size is a round number, so an answer that chooses its own grid is also tested at this
// one. It is odd, so no usual tile divides it, and above 2^24 a float cannot hold it exactly.
constexpr int ragged(int full_size) { return full_size - 1021; }

}  // namespace warplab::problem
