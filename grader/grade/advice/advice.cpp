#include "grade/advice/advice.hpp"

#include "grade/advice/catalogue.hpp"

namespace warplab::advice {
namespace {

constexpr std::string_view kIntroduction = "00-introduction";
constexpr std::string_view kOtherOrder =
    "This shows only when the threads reach their atomics in another order, which a card is free "
    "to choose. Add {other_order} to repeat that order.";

// Replaces each {name} with that fact. Returns nothing if one of the facts is missing.
std::optional<std::string> substitute(std::string_view text, const Facts& facts) {
  std::string result;
  for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const size_t close = text.find('}', open);
    const auto fact = facts.find(std::string(text.substr(open + 1, close - open - 1)));
    if (fact == facts.end()) return std::nullopt;
    result.append(text.substr(0, open)).append(fact->second);
    text.remove_prefix(close + 1);
  }
  return result.append(text);
}

std::string explanation_of(const Entry& entry, const Facts& facts, const Reader& reader) {
  std::string explanation;
  for (const Sentence& sentence : entry.explanation) {
    const std::optional<std::string> words = substitute(
        reader.forbidden.contains(sentence.suggests) ? sentence.if_forbidden : sentence.text,
        facts);
    if (words && !words->empty()) explanation += (explanation.empty() ? "" : " ") + *words;
  }
  if (const auto note = substitute(kOtherOrder, facts))
    explanation += (explanation.empty() ? "" : " ") + *note;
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
  if (finding.cause != Cause::kNone) {
    const Entry& entry = entry_for(finding.cause);
    finding.message = substitute(entry.message, finding.facts).value_or(std::string(entry.name));
    finding.explanation = explanation_of(entry, finding.facts, reader);
    finding.see = entry.see;
  }
  const std::string lab = fs::path(finding.see.file).stem();
  if (!lab.empty() && lab != kIntroduction && !reader.has_handout(lab)) finding.see = {};
}

std::vector<Finding> with_advice(std::vector<Finding> findings, const Reader& reader) {
  for (Finding& finding : findings) add_advice(finding, reader);
  return findings;
}

std::string_view name_of(Cause cause) { return entry_for(cause).name; }

}  // namespace warplab::advice
