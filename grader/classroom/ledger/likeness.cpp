#include "classroom/ledger/likeness.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace warplab::classroom {
namespace {

std::vector<std::string> words_of_name(const std::string& name) {
  std::vector<std::string> words = split_at(replace_all(name, ",", " "), ' ');
  for (std::string& word : words) word = letters_and_digits(word);
  std::erase(words, "");
  return words;
}

bool any_name(const Person& person, const std::string& name, auto parts_of) {
  const auto parts = parts_of(name);
  return std::ranges::any_of(person.names, [&](const std::string& own) {
    return std::ranges::find_first_of(parts, parts_of(own)) != parts.end();
  });
}

}  // namespace

std::set<std::string> spellings_of(const std::string& name) {
  std::vector<std::string> words = words_of_name(name);
  std::set<std::string> spellings;
  for (size_t turn = 0; turn < words.size(); ++turn) {
    spellings.insert(join_with(words, ""));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  return spellings;
}

Identifier identifier_of(Identifier::Type type, const std::string& text) {
  if (type == Identifier::kSender) return {type, text};
  std::string value = fold_case(text);
  if (type <= Identifier::kId && is_digits(value)) value.erase(0, value.find_first_not_of('0'));
  const bool is_filler = value == "n/a" || letters_and_digits(value).empty() ||
                         (type == Identifier::kEmail && value.find('@') == std::string::npos);
  return {type, is_filler ? "" : value};
}

std::set<Identifier> identifiers_of(const Identity& who) {
  std::set<Identifier> all = {
      identifier_of(Identifier::kCanvasId, who.canvas_id), identifier_of(Identifier::kId, who.id),
      identifier_of(Identifier::kEmail, who.email),
      identifier_of(Identifier::kUsername, who.username.empty() ? who.sis_login : who.username),
      identifier_of(Identifier::kLogin, who.login)};
  std::erase_if(all, [](const Identifier& one) { return one.value.empty(); });
  return all;
}

Person person_from(const Identity& who) {
  Person person{.who = who, .identifiers = identifiers_of(who)};
  if (!who.name.empty()) person.names.insert(who.name);
  return person;
}

// One identifier that differs may have been corrected, but two make another person, and so does a
// number by itself. A login in common says the least, since it may be that of a team of one.
Likeness compare(const Identity& who, const Person& person) {
  const auto is_username = [](const Identity& one) {
    return one.login == one.username || one.login == one.sis_login;
  };
  std::set<std::string> shared;  // a login may repeat the username, and then counts once
  int differing = 0;
  bool numbers_differ = false;
  for (const Identifier& identifier : identifiers_of(who)) {
    if (person.identifiers.contains(identifier)) {
      shared.insert(identifier.value);
    } else if (std::ranges::count(person.identifiers, identifier.type, &Identifier::type) > 0 &&
               (identifier.type != Identifier::kLogin ||
                is_username(who) == is_username(person.who))) {
      const bool repeats_login = identifier.type == Identifier::kLogin && is_username(who);
      differing += repeats_login && differing > 0 ? 0 : 1;
      numbers_differ |= identifier.type <= Identifier::kId;
    }
  }
  const bool agree =
      who.name.empty() || person.names.empty() || any_name(person, who.name, spellings_of);
  const bool is_login_alone = shared.size() == 1 && shared.contains(fold_case(who.login));
  const auto verdict = [&] {
    if ((shared.empty() && numbers_differ) || ((shared.empty() || is_login_alone) && differing > 1))
      return Likeness::kOther;
    if (shared.empty()) return differing > 0 ? Likeness::kUnclear : Likeness::kSame;
    if (shared.size() > 1 || agree) return Likeness::kSame;
    if (any_name(person, who.name, words_of_name))
      return numbers_differ ? Likeness::kUnclear : Likeness::kSame;
    if (is_login_alone) return differing > 0 ? Likeness::kOther : Likeness::kUnclear;
    return differing > 0 ? Likeness::kUnclear : Likeness::kSame;
  };
  return {verdict(), static_cast<int>(shared.size()), agree};
}

}  // namespace warplab::classroom
