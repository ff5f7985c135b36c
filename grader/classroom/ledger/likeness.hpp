// The rules by which two records are one person.
#pragma once

#include "classroom/ledger/ledger.hpp"

namespace warplab::classroom {

// A given name may stand first or last, so this returns letters_and_digits of each rotation of the
// name's words.
std::set<std::string> spellings_of(const std::string& name);

// Ignores case, and the leading zeros of a number. The value is empty for a filler such as "n/a".
Identifier identifier_of(Identifier::Type type, const std::string& text);
std::set<Identifier> identifiers_of(const Identity& who);

struct Likeness {
  enum Verdict : uint8_t { kSame, kUnclear, kOther };

  Verdict verdict = kOther;
  int shared = 0;  // how many identifiers they have in common
  bool names_agree = false;
};

// With no identifier in common, the verdict holds only if the caller has found the names to be the
// same, and nobody else to have that name.
Likeness compare(const Identity& who, const Person& person);

// A person of whom only this is known.
Person person_from(const Identity& who);

}  // namespace warplab::classroom
