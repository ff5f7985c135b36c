#include "course/case_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "course/case_data.hpp"

namespace warplab {
namespace {

constexpr std::string_view kThen = " then ";

using Settings = std::vector<std::pair<std::string, int>>;

bool has_settings(const Case& test, const Settings& settings) {
  return std::ranges::all_of(
      settings, [&](const auto& setting) { return test.find(setting.first) == setting.second; });
}

// The case of the first form that allows these settings. Sizes and numbers must all be given.
std::optional<Case> case_in_domain(const Problem& problem, const Settings& settings,
                                   int warp_size) {
  for (const Form& form : problem.domain()) {
    Case test = smallest_case(form, warp_size);
    bool is_complete = true;
    for (size_t i = 0; i < form.parameters.size(); ++i) {
      const auto given =
          std::ranges::find(settings, test.parameters[i].name, &Settings::value_type::first);
      if (form.parameters[i].kind == problem::Range::kFixed) continue;
      is_complete &= given != settings.end();
      if (given != settings.end()) test.parameters[i].value = given->second;
    }
    if (is_complete && has_settings(test, settings) && problem.admit(test)) return test;
  }
  return std::nullopt;
}

std::string text_of_case(const Problem& problem, const Case& test) {
  Settings settings;
  for (const Case::Parameter& parameter : test.parameters)
    settings.emplace_back(parameter.name, parameter.value);
  const Settings all = settings;
  for (size_t i = settings.size(); i-- > 0 && settings.size() > 1;) {
    if (problem.is_selected_by(settings[i].first)) continue;
    Settings fewer = settings;
    fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(i));
    const std::optional<Case> guessed = case_in_domain(problem, fewer, test.warp_size);
    if (guessed && has_settings(*guessed, all)) settings = fewer;
  }
  std::string text;
  for (const auto& [name, value] : settings) text += fmt::format(",{}={}", name, value);
  for (const Pattern& pattern : test.patterns)
    text += fmt::format(",{}={}", pattern.buffer, to_text(pattern));
  return text.empty() ? text : text.substr(1);
}

Fault no_such_case(const Problem& problem, const std::string& text, int warp_size) {
  std::string ranges;
  for (const Form& form : std::span(problem.domain()).first(problem.domain().empty() ? 0 : 1)) {
    for (const problem::Range& range : form.parameters) {
      if (range.kind == problem::Range::kFixed) continue;
      ranges +=
          fmt::format(", with {} from {} to {}", range.first.name, range.first.value, range.most);
    }
  }
  return Fault(fmt::format("--case: this lab has no case '{}'. Its cases look like '{}'{}", text,
                           text_of_case(problem, problem.cases(Tier::kChecked, warp_size).back()),
                           ranges.empty() ? ", and only those that it lists can be run" : ranges));
}

void add_patterns(const Problem& problem, Case& test, std::vector<Pattern> patterns) {
  const Form& form = *problem.form_of(test);
  for (const Pattern& pattern : patterns) {
    if (form.elements_of(pattern.buffer) == nullptr)
      throw Fault(fmt::format("--case: this lab has no parameter or input '{}'", pattern.buffer));
  }
  test.patterns = std::move(patterns);
  if (!CaseData(problem).prepare(test, 0))
    throw Fault("--case: the lab does not allow those values; its lab.hpp says which it does");
}

std::vector<Case> parse_case(const Problem& problem, const std::string& text, int warp_size) {
  std::vector<Case> listed;
  for (const Tier tier : {Tier::kChecked, Tier::kSweep, Tier::kLadder, Tier::kTimed})
    std::ranges::move(problem.cases(tier, warp_size), std::back_inserter(listed));

  Settings settings;
  std::vector<Pattern> patterns;
  std::istringstream items(replace_all(text, " ", ""));
  for (std::string item; std::getline(items, item, ',');) {
    const std::string name = item.substr(0, item.find('='));
    if (name == item) throw no_such_case(problem, text, warp_size);
    const std::string value = item.substr(name.size() + 1);
    if (std::ranges::none_of(listed, [&](const Case& any) { return any.find(name).has_value(); })) {
      patterns.push_back(parse_pattern(name, value));
      continue;
    }
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(),
                                              settings.emplace_back(name, 0).second);
    if (error != std::errc() || *end != '\0')
      throw Fault(fmt::format("--case: {} must be a whole number, and is '{}'", name, value));
  }

  std::vector<Case> variants;
  if (std::optional<Case> test = case_in_domain(problem, settings, warp_size)) {
    add_patterns(problem, *test, patterns);
    variants.push_back(*test);
    test->tier = Tier::kChecked;
    if (test->bytes <= problem.small_bytes()) variants.push_back(*test);
    settings.clear();
    for (const Case::Parameter& own : test->parameters) settings.emplace_back(own.name, own.value);
  }
  std::erase_if(listed, [&](const Case& any) {
    return !patterns.empty() || any.parameters.size() != settings.size() ||
           !has_settings(any, settings);
  });
  variants.insert(variants.begin(), listed.begin(), listed.end());
  if (variants.empty()) throw no_such_case(problem, text, warp_size);
  return variants;
}

}  // namespace

std::string to_text(const Problem& problem, const CaseSequence& calls) {
  std::string text;
  for (const Case& test : calls)
    text.append(text.empty() ? "" : kThen).append(text_of_case(problem, test));
  return text;
}

std::vector<CaseSequence> parse_cases(const Problem& problem, const std::string& text,
                                      int warp_size) {
  constexpr size_t kMostSequences = 16;
  std::vector<CaseSequence> sequences = {{}};
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + kThen.size()) {
    end = text.find(kThen, start);
    const std::vector<Case> variants =
        parse_case(problem, text.substr(start, end - start), warp_size);
    for (const CaseSequence& earlier : std::exchange(sequences, {})) {
      for (const Case& variant : variants) {
        if (sequences.size() < kMostSequences) sequences.emplace_back(earlier).push_back(variant);
      }
    }
  }
  return sequences;
}

}  // namespace warplab
