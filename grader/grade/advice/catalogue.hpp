// The catalogue of diagnostics, with an entry for each Cause. In any text, {name} stands for the
// finding's fact of that name.
#pragma once

#include "base/sections.hpp"
#include "grade/advice/advice.hpp"

namespace warplab::advice {

// A sentence is left out unless the finding has every fact that it names. So an empty fact, as in
// "{in_loop}Each round...", serves as a condition.
struct Sentence {
  // NOLINTNEXTLINE(google-explicit-constructor): most sentences are only their text
  Sentence(const char* words, Technique technique = Technique::kNone, const char* otherwise = "")
      : text(words), suggests(technique), if_forbidden(otherwise) {}

  std::string_view text;
  Technique suggests;
  std::string_view if_forbidden;  // replaces `text` if the lab forbids what it suggests
};

struct Entry {
  Cause cause;
  std::string_view name;
  std::string_view message;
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
