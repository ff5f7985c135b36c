// The few standard functions that a lab's kernel may call. In a lab, kernels cannot call the
// standard library's constexpr functions, but nvcc makes an exception for these, so clang must too.
#pragma once

template <typename T>
struct WarplabRemoveReference {
  using Type = T;
};
template <typename T>
struct WarplabRemoveReference<T&> : WarplabRemoveReference<T> {};
template <typename T>
struct WarplabRemoveReference<T&&> : WarplabRemoveReference<T> {};

namespace std {

template <typename T>
WARPLAB_BUILTIN constexpr typename WarplabRemoveReference<T>::Type&& move(T&& value) {
  return static_cast<typename WarplabRemoveReference<T>::Type&&>(value);
}
template <typename T>
WARPLAB_BUILTIN constexpr T&& forward(typename WarplabRemoveReference<T>::Type& value) {
  return static_cast<T&&>(value);
}

using ::isfinite;
using ::isinf;
using ::isnan;
using ::signbit;

}  // namespace std
