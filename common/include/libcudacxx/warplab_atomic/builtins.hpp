// Atomic operations on unsigned words, for the host and for AMD cards. The compiler's built-in
// functions have the scope of the whole system, which keeps the promise of every narrower scope.
#pragma once

#include <warplab_atomic/orders.hpp>
#include <warplab_atomic/words.hpp>

namespace warplab_atomic {

template <cuda::thread_scope>
WARPLAB_ATOMIC_FUNCTION void fence(cuda::memory_order order) {
  __atomic_thread_fence(order);
}

template <cuda::thread_scope, typename Word>
WARPLAB_ATOMIC_FUNCTION Word load(Word* word, cuda::memory_order order) {
  return __atomic_load_n(word, order);
}

template <cuda::thread_scope, typename Word>
WARPLAB_ATOMIC_FUNCTION void store(Word* word, Word value, cuda::memory_order order) {
  __atomic_store_n(word, value, order);
}

// This and the next function return what the word held before.
template <cuda::thread_scope, typename Word>
WARPLAB_ATOMIC_FUNCTION Word compare_and_swap(Word* word, Word expected, Word value,
                                              cuda::memory_order order) {
  // A comparison that fails stores nothing, and so cannot release.
  const cuda::memory_order on_failure =
      order == cuda::memory_order_release   ? cuda::memory_order_relaxed
      : order == cuda::memory_order_acq_rel ? cuda::memory_order_acquire
                                            : order;
  __atomic_compare_exchange_n(word, &expected, value, false, order, on_failure);
  return expected;
}

template <Update kUpdate, cuda::thread_scope kScope, typename Word>
WARPLAB_ATOMIC_FUNCTION Word update(Word* word, Word value, cuda::memory_order order) {
  if constexpr (kUpdate == Update::kExchange) return __atomic_exchange_n(word, value, order);
  if constexpr (kUpdate == Update::kAdd) return __atomic_fetch_add(word, value, order);

  for (Word old = load<kScope>(word, cuda::memory_order_relaxed);;) {
    const Word seen = compare_and_swap<kScope>(word, old, updated<kUpdate>(old, value), order);
    if (seen == old) return old;
    old = seen;
  }
}

}  // namespace warplab_atomic
