#include "grade/score/evidence.hpp"

#include <algorithm>
#include <ranges>

#include "grade/run/case_groups.hpp"

namespace warplab {

bool Evidence::is_speculation(const Finding& finding) const {
  return std::ranges::any_of(speculations_,
                             [&](const Finding& known) { return same_fault(known, finding); });
}

bool Evidence::counts(const RunResult& result, const Finding& finding) const {
  return result.run.is_judged() &&
         !(may_be_speculation(result, finding) && is_speculation(finding));
}

bool Evidence::is_right() const {
  return std::ranges::all_of(results_, [](const RunResult& result) {
    return !result.run.is_judged() || result.is_right();
  });
}

bool Evidence::has_errors() const {
  return !is_right() || std::ranges::any_of(faults(), [](const Sighting& fault) {
    return fault.finding.severity == Severity::kError;
  });
}

std::vector<Sighting> Evidence::faults() const {
  std::vector<Sighting> faults;
  const auto known_as = [&](const Finding& finding) {
    return std::ranges::find_if(
        faults, [&](const Sighting& known) { return same_fault(known.finding, finding); });
  };
  // The code as written has the student's own names and lines.
  for (const Code code : {Code::kAsWritten, Code::kOptimised}) {
    for (const RunResult& result : results_) {
      for (const Finding& finding : result.findings) {
        if (result.run.code == code && counts(result, finding) && known_as(finding) == faults.end())
          faults.push_back({finding, &result});
      }
    }
  }
  for (const RunResult& result : illustrations_) {
    for (const Finding& finding : result.findings) {
      const auto known = known_as(finding);
      if (known == faults.end()) {
        if (counts(result, finding)) faults.push_back({finding, &result});
      } else if (const Sighting plainer{finding, &result};
                 plainer.test().bytes < known->test().bytes || plainer.test().is_patterned() ||
                 finding.call != 0) {
        *known = plainer;
      }
    }
  }
  return faults;
}

std::optional<Sighting> Evidence::wrong_result() const {
  for (const RunResult& result : illustrations_) {
    if (result.wrong) return Sighting{result.wrong->finding, &result};
  }
  std::optional<Sighting> smallest;
  for (const RunResult& result : results_) {
    if (!result.wrong) continue;
    const Sighting own{result.wrong->finding, &result};
    if (!smallest || own.test().bytes < smallest->test().bytes) smallest = own;
  }
  return smallest;
}

bool Evidence::has_a_right_group() const {
  return std::ranges::count(groups(), CaseGroupResult::kRight, &CaseGroupResult::state) != 0;
}

void Evidence::count_cases(LabReport& report) const {
  report.groups = groups();
  uint64_t largest = 0;
  std::map<std::pair<int, uint64_t>, bool> was_run;  // by a listed case's width and number
  for (const RunResult& result : results_) {
    if (report.output.empty() && result.run.purpose == Run::kRequired)
      report.output = result.output;
    if (!result.run.is_judged()) continue;
    for (const CallResult& call : result.calls) {
      const std::pair name(call.test.warp_size, call.test.ordinal);
      if (call.verdict == CallResult::kLeftOut) {
        if (call.test.is_listed()) was_run.emplace(name, false);
        continue;
      }
      was_run[name] = true;
      ++report.cases;
      if (call.failed()) continue;
      ++report.cases_passed;
      if (call.test.bytes <= largest) continue;
      largest = call.test.bytes;
      report.largest_case = describe(call.test);
    }
  }
  report.cases_left_out = static_cast<int>(std::ranges::count(was_run | std::views::values, false));
}

std::vector<CaseGroupResult> Evidence::groups(const Case* wrong_on_card) const {
  std::map<CaseGroup, CaseGroupResult::State> states;
  for (const Tier tier : {Tier::kChecked, Tier::kSweep, Tier::kLadder, Tier::kTimed}) {
    for (const Case& test : problem_.cases(tier, 32)) states[group_of(problem_, test)] = {};
  }
  if (!problem_.domain().empty()) states[CaseGroup::kSearched] = {};

  for (const RunResult& result : results_) {
    for (const CallResult& call : result.calls) {
      if (!result.run.is_judged() || call.verdict == CallResult::kLeftOut) continue;
      CaseGroupResult::State& state = states[group_of(problem_, call.test)];
      state = std::max(state, call.failed() ? CaseGroupResult::kWrong : CaseGroupResult::kRight);
    }
  }
  if (wrong_on_card != nullptr)
    states[group_of(problem_, *wrong_on_card)] = CaseGroupResult::kWrong;

  std::vector<CaseGroupResult> groups;
  // The two small groups stand side by side. A later one counts only if all before it are right.
  bool is_reached = true;
  for (const auto& [group, state] : states) {
    const bool is_later = group > CaseGroup::kRagged;
    groups.push_back(
        {std::string(name_of(group)), is_later && !is_reached && state != CaseGroupResult::kWrong
                                          ? CaseGroupResult::kNotRun
                                          : state});
    is_reached &= state != CaseGroupResult::kWrong;
  }
  return groups;
}

}  // namespace warplab
