// A lab's kernel may not call the standard library's constexpr functions. nvcc makes an exception
// of these.
#pragma once

template <typename T>
struct WarplabUnreferenced {
  using Type = T;
};
template <typename T>
struct WarplabUnreferenced<T&> : WarplabUnreferenced<T> {};
template <typename T>
struct WarplabUnreferenced<T&&> : WarplabUnreferenced<T> {};

namespace std {

template <typename T>
WARPLAB_BUILTIN constexpr typename WarplabUnreferenced<T>::Type&& move(T&& value) {
  return static_cast<typename WarplabUnreferenced<T>::Type&&>(value);
}
template <typename T>
WARPLAB_BUILTIN constexpr T&& forward(typename WarplabUnreferenced<T>::Type& value) {
  return static_cast<T&&>(value);
}

using ::isfinite;
using ::isinf;
using ::isnan;
using ::signbit;

}  // namespace std
