// The usual sizes of each tier, for a problem with one size n. Each function calls `add(n)`.
#pragma once

#include <initializer_list>

namespace warplab::problem {

// Who chooses the grid. An answer that does so has more ways to go wrong, and gets more sizes.
enum class Launcher : bool { kHarness, kAnswer };

// Every residue mod 8, and each side of a warp and of a block, with their exact multiples.
template <typename Add>
void for_checked_sizes(Launcher launcher, Add add) {
  for (int n = 1; n <= 8; ++n) add(n);
  for (const int n : {31, 32, 33, 63, 64, 65, 128, 255, 256, 257, 769, 1023, 1024, 1025}) add(n);
  if (launcher == Launcher::kHarness) return;
  for (const int n : {4099, 70001}) add(n);
}

// Every n up to a few blocks. The order is mixed, so that small calls follow large ones, and so
// that any start of it is a fair sample.
template <typename Add>
void for_sweep_sizes(Launcher launcher, Add add) {
  const int count = launcher == Launcher::kHarness ? 768 : 1056;
  constexpr int kStep = 401;  // a prime, so the steps reach every size
  for (int turn = 0; turn < count; ++turn) add(turn * kStep % count + 1);
}

// The usual top of the ladder. Only some cards have 64 lanes, and the top rung takes longest.
constexpr int usual_top(int warp_size) { return warp_size == 64 ? 23 : 24; }

// Rises to 2^top + 1, and then comes back to small sizes. Between the powers of two are sizes that
// end in all sorts of ways, and multiples of tiles that are not powers of two.
template <typename Add>
void for_ladder_sizes(Launcher launcher, int top, Add add) {
  for (int k = 10; k <= top; ++k) {
    const int power = 1 << k;
    if (k <= 20) add(power);
    add(power + 1);
    if (k > 20 || launcher == Launcher::kHarness) continue;
    add(power / 4 * 5 + 32 * (k % 4));
    if (k == 19) add((3 * 5 * 7) << 13);
    if (k == 20) add((9 * 11 * 13) << 10);
    add(power / 8 * 15 - 1 - k % 7);
  }
  add(1000);
  add(1);
}

// The timed size is a round one. An answer that chooses its grid also gets this one beside it,
// which no tile divides and no float holds.
constexpr int ragged(int full_size) { return full_size - 1021; }

}  // namespace warplab::problem
