// The groups of cases among which the points for results are shared. A group earns its share only
// if all its cases are right, so no score rests on how many cases chance lets through.
#pragma once

#include "course/problem.hpp"

namespace warplab {

enum class CaseGroup : uint8_t {
  kRound,   // small cases of whole blocks: see Case::is_round
  kRagged,  // all other small cases
  kLarge,
  kSearched,
};

constexpr std::string_view name_of(CaseGroup group) {
  constexpr std::array kNames = {"round sizes", "ragged sizes", "large sizes", "searched cases"};
  return kNames.at(static_cast<size_t>(group));
}

inline CaseGroup group_of(const Problem& problem, const Case& test) {
  if (!test.is_listed()) return CaseGroup::kSearched;
  if (test.bytes > problem.small_bytes()) return CaseGroup::kLarge;
  return test.is_round ? CaseGroup::kRound : CaseGroup::kRagged;
}

}  // namespace warplab
