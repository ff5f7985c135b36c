// The catalogue of diagnostics, with an entry for each Cause. In any text, {name} stands for the
// finding's fact of that name.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "base/sections.hpp"
#include "grade/advice/advice.hpp"

namespace warplab::advice {

// Calls `use` with each plain piece of `text`, and with the fact that is named after it, if any.
template <typename Use>
constexpr void for_each_piece(std::string_view text, Use use) {
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const size_t close = text.find('}', open);
    const std::optional<Fact> fact = Fact::named(text.substr(open + 1, close - open - 1));
    if (!fact) throw std::logic_error("no fact has this name");
    use(text.substr(0, open), fact);
    text.remove_prefix(close + 1);
  }
  use(text, std::nullopt);
}

// A message that misspells a fact does not compile.
struct Message {
  // NOLINTNEXTLINE(google-explicit-constructor): it is written as its text
  consteval Message(const char* words) : text(words) {
    for_each_piece(text, [](std::string_view, std::optional<Fact>) {});
  }

  std::string_view text;
};

// A sentence is said if the finding has all the facts of its condition. One that names any other
// fact does not compile.
struct Sentence {
  using Condition = std::array<std::optional<Fact>, 4>;

  // NOLINTNEXTLINE(google-explicit-constructor): most sentences are only their text
  consteval Sentence(const char* words, Condition needed = {})
      : text(checked(words, needed)), condition(needed) {}
  consteval Sentence(Sentence usual, Technique technique, const char* otherwise = "")
      : text(usual.text),
        condition(usual.condition),
        suggests(technique),
        if_forbidden(checked(otherwise, usual.condition)) {}

  std::string_view text;
  Condition condition;
  Technique suggests = Technique::kNone;
  std::string_view if_forbidden = "";  // replaces `text` if the lab forbids what it suggests

 private:
  static constexpr std::string_view checked(std::string_view words, const Condition& needed) {
    for_each_piece(words, [&](std::string_view, std::optional<Fact> fact) {
      if (fact && std::ranges::count(needed, fact) == 0)
        throw std::logic_error("this fact is not in the sentence's condition");
    });
    return words;
  }
};

consteval Sentence when(std::initializer_list<Fact> facts, const char* words) {
  Sentence::Condition condition;
  std::ranges::transform(facts, condition.begin(), [](Fact fact) { return std::optional(fact); });
  return {words, condition};
}

struct Entry {
  Cause cause;
  std::string_view name;
  Message message;
  std::vector<Sentence> explanation = {};  // what was seen: all that apply are said
  Section see = {};
  // From the likeliest down. Only the first that applies is said, and none if a fix has been tried.
  std::vector<Sentence> remedies = {};
};

std::vector<Entry> concatenate(std::initializer_list<std::vector<Entry>> parts);

std::vector<Entry> race_entries();
std::vector<Entry> synchronisation_entries();
std::vector<Entry> memory_entries();
std::vector<Entry> host_entries();

const Entry& entry_for(Cause cause);

}  // namespace warplab::advice
