// Comparisons. The decoder makes "greater" and "greater or equal" by swapping the operands.
#pragma once

#include <cmath>

#include "simulator/ir/semantics/define.hpp"

namespace warplab::sim {

// clang-format off
template <> struct Semantics<Opcode::kEqual> : OnNumbers {
  template <class T> static bool of(T a, T b) { return a == b; }
};
template <> struct Semantics<Opcode::kNotEqual> : OnNumbers {
  template <class T> static bool of(T a, T b) { return a != b; }
};
template <> struct Semantics<Opcode::kLess> : OnNumbers {
  template <class T> static bool of(T a, T b) { return a < b; }
};
template <> struct Semantics<Opcode::kLessOrEqual> : OnNumbers {
  template <class T> static bool of(T a, T b) { return a <= b; }
};
template <> struct Semantics<Opcode::kLessOrGreater> : OnFloats {
  template <class T> static bool of(T a, T b) { return a < b || b < a; }
};
template <> struct Semantics<Opcode::kUnordered> : OnFloats {
  template <class T> static bool of(T a, T b) { return std::isunordered(a, b); }
};

template <Opcode kTest>
struct Opposite : OnFloats {
  template <class T> static bool of(T a, T b) { return !Semantics<kTest>::of(a, b); }
};
template <> struct Semantics<Opcode::kUnorderedOrEqual> : Opposite<Opcode::kLessOrGreater> {};
template <> struct Semantics<Opcode::kNotLess> : Opposite<Opcode::kLess> {};
template <> struct Semantics<Opcode::kNotLessOrEqual> : Opposite<Opcode::kLessOrEqual> {};
template <> struct Semantics<Opcode::kOrdered> : Opposite<Opcode::kUnordered> {};

template <> struct Semantics<Opcode::kIsFinite> : Scalar<OnFloats> {
  template <class T> static bool of(T a) { return std::isfinite(a); }
};
template <> struct Semantics<Opcode::kIsInfinite> : Scalar<OnFloats> {
  template <class T> static bool of(T a) { return std::isinf(a); }
};
template <> struct Semantics<Opcode::kInRange> : Scalar<On<uint64_t>> {
  template <class T> static bool of(T a, T start, T end) { return a >= start && a < end; }
};
// clang-format on

}  // namespace warplab::sim
