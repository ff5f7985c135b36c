#include "grade/advice/advice.hpp"

#include <array>
#include <span>

#include "grade/advice/catalogue.hpp"
#include "toolchain/missing_features.hpp"

namespace warplab::advice {
namespace {

constexpr std::string_view kIntroduction = "00-introduction";

constexpr std::array<Sentence, 7> kTriedFix = {
    when({"fix_call", "fix_lines"}, "Add {fix_call} after {fix_lines}."),
    when({"fix_is_wider"}, "A __syncwarp() was tried too, and is not enough."),
    when({"fix_waiters", "fix_from", "fix_to", "fix_again"},
         "Then every {fix_waiters} has finished line {fix_from} before any comes to line "
         "{fix_to}{fix_again}."),
    when({"fix_releases", "fix_call", "fix_from", "fix_to"},
         "The writer has no {fix_call} between lines {fix_from} and {fix_to}, so the other thread "
         "can see the flag before what it vouches for."),
    when({"fix_acquires", "fix_call", "fix_from", "fix_to"},
         "The reader has no {fix_call} between lines {fix_from} and {fix_to}, so it can still see "
         "memory as it was before the flag was set."),
    "The simulator has run the code with that change, and the race is gone.",
    when({"fix_is_partial"}, "Something else is wrong too, which this does not mend.")};

constexpr std::array<Sentence, 6> kNotes = {
    when({"aliases"}, "In this launch {aliases} are one buffer."),
    when({"other_order"},
         "This shows only when the threads run in another order, which a card is free to choose. "
         "Add {other_order} to repeat that order."),
    when({"reread"},
         "In that order {reread}. Read it once, and use that one value for every decision."),
    when({"earlier_call"},
         "This case is right by itself, and goes wrong after a call with {earlier_call}. So that "
         "call has left something behind, in a static or __device__ variable or in memory that is "
         "kept."),
    when({"optimised"},
         "This case is right as the code is written, and wrong once it is optimised, as it is for "
         "a card. So the code counts on something that C++ leaves undefined, such as a signed "
         "overflow or a shift by a type's whole width."),
    when({"optimised_race"}, "Only the runs of the optimised build showed this race.")};

// Replaces each {name} with that fact.
std::string substitute(std::string_view text, const Facts& facts) {
  std::string result;
  for_each_piece(text, [&](std::string_view piece, std::optional<Fact> fact) {
    result += piece;
    if (fact) result += facts.contains(*fact) ? facts.at(*fact) : "?";
  });
  return result;
}

// Empty if the sentence does not apply.
std::string words_of(const Sentence& sentence, const Facts& facts, const Reader& reader) {
  for (const std::optional<Fact>& needed : sentence.condition) {
    if (needed && !facts.contains(*needed)) return "";
  }
  const bool is_forbidden = reader.forbidden.contains(sentence.suggests);
  return substitute(is_forbidden ? sentence.if_forbidden : sentence.text, facts);
}

void add_sentence(std::string& paragraph, const std::string& words) {
  if (!words.empty()) paragraph += (paragraph.empty() ? "" : " ") + words;
}

std::string paragraph_of(std::span<const Sentence> sentences, const Facts& facts,
                         const Reader& reader = {}) {
  std::string paragraph;
  for (const Sentence& sentence : sentences)
    add_sentence(paragraph, words_of(sentence, facts, reader));
  return paragraph;
}

std::string explanation_of(const Entry& entry, const Finding& finding, const Reader& reader) {
  std::string explanation = paragraph_of(entry.explanation, finding.facts, reader);
  add_sentence(explanation, notes_on(finding.facts));
  std::string remedy = finding.fix.empty() ? "" : paragraph_of(kTriedFix, finding.facts);
  for (const Sentence& sentence : entry.remedies) {
    if (remedy.empty()) remedy = words_of(sentence, finding.facts, reader);
  }
  add_sentence(explanation, remedy);
  return explanation;
}

}  // namespace

std::vector<Entry> concatenate(std::initializer_list<std::vector<Entry>> parts) {
  std::vector<Entry> entries;
  for (const std::vector<Entry>& part : parts)
    entries.insert(entries.end(), part.begin(), part.end());
  return entries;
}

const Entry& entry_for(Cause cause) {
  static const std::map<Cause, Entry> entries = [] {
    std::map<Cause, Entry> all;
    for (const auto part : {race_entries, synchronisation_entries, memory_entries, host_entries}) {
      for (const Entry& entry : part()) all.emplace(entry.cause, entry);
    }
    return all;
  }();
  return entries.at(cause);
}

Reader reader_with(const fs::path& labs_folder) {
  return {.has_handout = [=](const std::string& lab) { return fs::exists(labs_folder / lab); }};
}

void add_advice(Finding& finding, const Reader& reader) {
  if (finding.cause == Cause::kMissingFunction) {
    const Finding missing = missing_function(finding.facts["function"]);
    finding.message = missing.message;
    finding.explanation = missing.explanation;
  } else if (finding.cause != Cause::kNone) {
    const Entry& entry = entry_for(finding.cause);
    finding.message = substitute(entry.message.text, finding.facts);
    finding.explanation = explanation_of(entry, finding, reader);
    finding.see = entry.see;
  }
  const std::string lab = fs::path(finding.see.file).stem();
  if (!lab.empty() && lab != kIntroduction && !reader.has_handout(lab)) finding.see = {};
}

std::vector<Finding> with_advice(std::vector<Finding> findings, const Reader& reader) {
  for (Finding& finding : findings) add_advice(finding, reader);
  return findings;
}

std::string notes_on(const Facts& facts) { return paragraph_of(kNotes, facts); }

std::string_view name_of(Cause cause) { return entry_for(cause).name; }

}  // namespace warplab::advice
