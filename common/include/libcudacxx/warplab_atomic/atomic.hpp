// cuda::atomic, which owns a value, and cuda::atomic_ref, which works on a value that lies
// elsewhere.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <warplab_atomic/words.hpp>

#ifdef __CUDA_ARCH__
#include <warplab_atomic/ptx.hpp>
#else
#include <warplab_atomic/builtins.hpp>
#endif

namespace warplab_atomic {

// Where a cuda::atomic keeps its value. It takes 32 bits or more, since no instruction updates
// less.
template <typename T>
class OwnWord {
 public:
  using Word = WordOfSize<(sizeof(T) < 4 ? 4 : sizeof(T))>;

  OwnWord() = default;
  WARPLAB_ATOMIC_FUNCTION constexpr OwnWord(T value) : word_(same_bits<Word>(value)) {}
  OwnWord(const OwnWord&) = delete;

 protected:
  WARPLAB_ATOMIC_FUNCTION Word* word() const { return const_cast<Word*>(&word_); }

 private:
  Word word_;
};

// Where a cuda::atomic_ref finds its value.
template <typename T>
class BorrowedWord {
 public:
  using Word = WordOfSize<sizeof(T)>;
  static constexpr size_t required_alignment = sizeof(T);

  WARPLAB_ATOMIC_FUNCTION explicit BorrowedWord(const volatile T& value)
      : word_(reinterpret_cast<Word*>(const_cast<std::remove_cv_t<T>*>(&value))) {}

 protected:
  WARPLAB_ATOMIC_FUNCTION Word* word() const { return word_; }

 private:
  Word* word_;
};

// The operations of both. Those that start with fetch_ return the value from before.
template <typename T, cuda::thread_scope kScope, typename Place>
class Operations : public Place {
  static_assert(sizeof(T) <= 8, "an atomic value may take at most 8 bytes here");

  using Word = typename Place::Word;
  using Order = cuda::memory_order;
  using Step = std::conditional_t<std::is_pointer_v<T>, ptrdiff_t, T>;
  static constexpr Order kStrongest = cuda::memory_order_seq_cst;

 public:
  Operations() = default;
  template <typename Value>
  WARPLAB_ATOMIC_FUNCTION constexpr explicit Operations(Value* value) : Place(*value) {}

  using value_type = T;
  static constexpr bool is_always_lock_free = true;
  WARPLAB_ATOMIC_FUNCTION bool is_lock_free() const { return true; }

  WARPLAB_ATOMIC_FUNCTION T load(Order order = kStrongest) const {
    return same_bits<T>(warplab_atomic::load<kScope>(this->word(), order));
  }
  WARPLAB_ATOMIC_FUNCTION void store(T value, Order order = kStrongest) const {
    warplab_atomic::store<kScope>(this->word(), same_bits<Word>(value), order);
  }
  WARPLAB_ATOMIC_FUNCTION T exchange(T value, Order order = kStrongest) const {
    return same_bits<T>(
        update<Update::kExchange, kScope>(whole_word(), same_bits<Word>(value), order));
  }

  // Stores `value` if it finds `expected`. If not, it sets `expected` to what it found.
  WARPLAB_ATOMIC_FUNCTION bool compare_exchange_strong(T& expected, T value,
                                                       Order order = kStrongest) const {
    const Word wanted = same_bits<Word>(expected);
    const Word found =
        compare_and_swap<kScope>(whole_word(), wanted, same_bits<Word>(value), order);
    if (found != wanted) expected = same_bits<T>(found);
    return found == wanted;
  }
  WARPLAB_ATOMIC_FUNCTION bool compare_exchange_strong(T& expected, T value, Order on_success,
                                                       Order on_failure) const {
    return compare_exchange_strong(expected, value, covering(on_success, on_failure));
  }
  template <typename... Orders>
  WARPLAB_ATOMIC_FUNCTION bool compare_exchange_weak(T& expected, T value, Orders... orders) const {
    return compare_exchange_strong(expected, value, orders...);
  }

  WARPLAB_ATOMIC_FUNCTION T fetch_add(Step step, Order order = kStrongest) const {
    if constexpr (std::is_pointer_v<T>) {
      return fetch<Update::kAdd>(step * sizeof(std::remove_pointer_t<T>), order);
    } else {
      return fetch < std::is_floating_point_v<T> ? Update::kFloatAdd : Update::kAdd > (step, order);
    }
  }
  WARPLAB_ATOMIC_FUNCTION T fetch_sub(Step step, Order order = kStrongest) const {
    return fetch_add(-step, order);
  }
  WARPLAB_ATOMIC_FUNCTION T fetch_and(T bits, Order order = kStrongest) const {
    return fetch<Update::kAnd>(bits, order);
  }
  WARPLAB_ATOMIC_FUNCTION T fetch_or(T bits, Order order = kStrongest) const {
    return fetch<Update::kOr>(bits, order);
  }
  WARPLAB_ATOMIC_FUNCTION T fetch_xor(T bits, Order order = kStrongest) const {
    return fetch<Update::kXor>(bits, order);
  }
  WARPLAB_ATOMIC_FUNCTION T fetch_min(T value, Order order = kStrongest) const {
    if constexpr (std::is_floating_point_v<T>) {
      T old = load(cuda::memory_order_relaxed);
      while (!compare_exchange_strong(old, value < old ? value : old, order)) {
      }
      return old;
    } else {
      return fetch < std::is_signed_v<T> ? Update::kSignedMin
                                         : Update::kUnsignedMin > (value, order);
    }
  }
  WARPLAB_ATOMIC_FUNCTION T fetch_max(T value, Order order = kStrongest) const {
    if constexpr (std::is_floating_point_v<T>) {
      T old = load(cuda::memory_order_relaxed);
      while (!compare_exchange_strong(old, value > old ? value : old, order)) {
      }
      return old;
    } else {
      return fetch < std::is_signed_v<T> ? Update::kSignedMax
                                         : Update::kUnsignedMax > (value, order);
    }
  }

  // A waiting thread polls, so there is nobody to notify.
  WARPLAB_ATOMIC_FUNCTION void wait(T old, Order order = kStrongest) const {
    while (warplab_atomic::load<kScope>(this->word(), order) == same_bits<Word>(old)) {
    }
  }
  WARPLAB_ATOMIC_FUNCTION void notify_one() const {}
  WARPLAB_ATOMIC_FUNCTION void notify_all() const {}

  WARPLAB_ATOMIC_FUNCTION operator T() const { return load(); }
  WARPLAB_ATOMIC_FUNCTION T operator+=(Step step) const { return fetch_add(step) + step; }
  WARPLAB_ATOMIC_FUNCTION T operator-=(Step step) const { return fetch_sub(step) - step; }
  WARPLAB_ATOMIC_FUNCTION T operator&=(T bits) const { return fetch_and(bits) & bits; }
  WARPLAB_ATOMIC_FUNCTION T operator|=(T bits) const { return fetch_or(bits) | bits; }
  WARPLAB_ATOMIC_FUNCTION T operator^=(T bits) const { return fetch_xor(bits) ^ bits; }
  WARPLAB_ATOMIC_FUNCTION T operator++() const { return *this += 1; }
  WARPLAB_ATOMIC_FUNCTION T operator--() const { return *this -= 1; }
  WARPLAB_ATOMIC_FUNCTION T operator++(int) const { return fetch_add(1); }
  WARPLAB_ATOMIC_FUNCTION T operator--(int) const { return fetch_sub(1); }

 private:
  WARPLAB_ATOMIC_FUNCTION Word* whole_word() const {
    static_assert(sizeof(Word) >= 4,
                  "here, an atomic_ref to under 4 bytes can only load and store");
    return this->word();
  }

  // One instruction serves both outcomes of a comparison, so it needs the stronger order.
  WARPLAB_ATOMIC_FUNCTION static Order covering(Order on_success, Order on_failure) {
    if (on_failure == cuda::memory_order_relaxed) return on_success;
    if (on_success == cuda::memory_order_relaxed || on_failure == kStrongest) return on_failure;
    return on_success == cuda::memory_order_release ? cuda::memory_order_acq_rel : on_success;
  }

  template <Update kUpdate, typename Operand>
  WARPLAB_ATOMIC_FUNCTION T fetch(Operand operand, Order order) const {
    if constexpr (sizeof(T) == sizeof(Word)) {
      return same_bits<T>(update<kUpdate, kScope>(whole_word(), same_bits<Word>(operand), order));
    } else {
      // An instruction would work on the whole word, and the value is only a part of it.
      using Part = WordOfSize<sizeof(T)>;
      T old = load(cuda::memory_order_relaxed);
      while (!compare_exchange_strong(old, T(updated<kUpdate>(Part(old), Part(operand))), order)) {
      }
      return old;
    }
  }
};

}  // namespace warplab_atomic

namespace cuda {

template <typename T, thread_scope kScope = thread_scope_system>
struct atomic : warplab_atomic::Operations<T, kScope, warplab_atomic::OwnWord<T>> {
  using Base = warplab_atomic::Operations<T, kScope, warplab_atomic::OwnWord<T>>;

  atomic() = default;
  WARPLAB_ATOMIC_FUNCTION constexpr atomic(T value) : Base(&value) {}
  atomic& operator=(const atomic&) = delete;
  WARPLAB_ATOMIC_FUNCTION T operator=(T value) {
    this->store(value);
    return value;
  }
};

template <typename T, thread_scope kScope = thread_scope_system>
struct atomic_ref
    : warplab_atomic::Operations<::std::remove_cv_t<T>, kScope, warplab_atomic::BorrowedWord<T>> {
  using Base =
      warplab_atomic::Operations<::std::remove_cv_t<T>, kScope, warplab_atomic::BorrowedWord<T>>;

  WARPLAB_ATOMIC_FUNCTION explicit atomic_ref(T& value) : Base(&value) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  WARPLAB_ATOMIC_FUNCTION T operator=(T value) const {
    this->store(value);
    return value;
  }
};

WARPLAB_ATOMIC_FUNCTION void atomic_thread_fence(memory_order order,
                                                 thread_scope scope = thread_scope_system) {
  if (scope == thread_scope_system) warplab_atomic::fence<thread_scope_system>(order);
  if (scope == thread_scope_device) warplab_atomic::fence<thread_scope_device>(order);
  if (scope == thread_scope_block) warplab_atomic::fence<thread_scope_block>(order);
}

namespace std {

template <typename T>
using atomic = cuda::atomic<T>;
template <typename T>
using atomic_ref = cuda::atomic_ref<T>;
using cuda::atomic_thread_fence;

}  // namespace std
}  // namespace cuda
