// Builds, at compile time, a table with an entry for each lanewise opcode and each type. The scalar
// definitions and each instruction set's vector handlers are such tables.
#pragma once

#include <array>
#include <utility>

#include "simulator/ir/semantics/bits.hpp"
#include "simulator/ir/semantics/comparisons.hpp"
#include "simulator/ir/semantics/conversions.hpp"
#include "simulator/ir/semantics/floats.hpp"
#include "simulator/ir/semantics/halves.hpp"
#include "simulator/ir/semantics/integers.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

template <class Result, class... Input>
constexpr auto input_positions(Result (* /*function*/)(Input...)) {
  return std::index_sequence_for<Input...>{};
}

// `Make::entry<kFunction, kVectorises>()` makes each entry. Where an opcode is not defined for a
// type, the entry is empty.
template <class Entry, class Make>
class SemanticsTable {
 public:
  constexpr SemanticsTable() { add_opcodes(std::make_index_sequence<kLanewiseOpcodes>{}); }

  constexpr const Entry& find(Opcode opcode, ptx::Type type) const {
    const Meaning meaning = type.kind == ptx::Type::kFloat    ? kFloat
                            : type.kind == ptx::Type::kSigned ? kSigned
                                                              : kUnsigned;
    return entries_[static_cast<size_t>(opcode)][std::countr_zero(type.bytes)][meaning];
  }

 private:
  enum Meaning : uint8_t { kUnsigned, kSigned, kFloat };
  using Meanings = std::array<Entry, 3>;
  using Sizes = std::array<Meanings, 4>;

  template <size_t... kOpcode>
  constexpr void add_opcodes(std::index_sequence<kOpcode...> /*all*/) {
    (add_types<Semantics<Opcode{kOpcode}>>(entries_[kOpcode],
                                           typename Semantics<Opcode{kOpcode}>::Types{}),
     ...);
  }

  template <class Defined, class... T>
  static constexpr void add_types(Sizes& sizes, On<T...> /*types*/) {
    (add<Defined, T>(sizes[std::countr_zero(sizeof(T))]), ...);
  }

  template <class Defined, class T>
  static constexpr void add(Meanings& meanings) {
    constexpr auto kFunction = &Defined::template of<T>;
    const Entry entry = Make::template entry<kFunction, Defined::kVectorises>();
    if (Defined::kTakesAnyBits) meanings.fill(entry);
    meanings[std::is_floating_point_v<T> ? kFloat
             : std::is_signed_v<T>       ? kSigned
                                         : kUnsigned] = entry;
  }

  std::array<Sizes, kLanewiseOpcodes> entries_ = {};
};

}  // namespace warplab::sim
