#include "grade/score/leads.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/sections.hpp"
#include "grade/advice/advice.hpp"
#include "grade/run/case_runner.hpp"
#include "grade/score/rules.hpp"
#include "grade/search/shrink.hpp"

namespace warplab {
namespace {

Run as_written(const RunResult& optimised, size_t call) {
  Run run = optimised.run.with({optimised.calls[call].test});
  run.code = Code::kAsWritten;
  run.card = nullptr;
  run.pace = {};
  run.budget = std::max<Effort>(run.budget, 8 * optimised.calls[call].effort);
  return run;
}

bool is_sequence(const RunResult& result, const Finding& finding) {
  return result.run.is_shrunk && finding.call != 0;
}

bool passes(const Answer& answer, const Run& run) {
  return std::ranges::all_of(execute(answer, run).calls, [](const CallResult& call) {
    return call.verdict == CallResult::kRight;
  });
}

// Whether the other width has come as far with no failure, and passes the same calls too.
bool is_only_at_this_width(const Answer& answer, const Evidence& evidence, const Sighting& wrong) {
  Run run = wrong.result->run.with(calls_behind(wrong));
  run.warp_size = run.warp_size == 32 ? 64 : 32;
  for (Case& test : run.cases) test.warp_size = run.warp_size;
  const auto how_far = [&](int warp_size, bool only_failures) {
    std::pair<bool, uint64_t> furthest;  // searched, and bytes
    for (const RunResult& result : evidence.results()) {
      if (!result.run.is_judged() || result.run.warp_size != warp_size) continue;
      for (const CallResult& call : result.calls) {
        if (only_failures ? call.failed() : call.verdict == CallResult::kRight)
          furthest = std::max(
              furthest, {!call.test.is_listed(), call.test.is_listed() ? call.test.bytes : 1});
      }
    }
    return furthest;
  };
  return answer.has_64_lanes() && run.code == Code::kAsWritten && !wrong.test().is_patterned() &&
         how_far(run.warp_size, true).second == 0 &&
         how_far(run.warp_size, false) >= how_far(wrong.result->run.warp_size, true) &&
         passes(answer, run);
}

bool is_only_with_these_values(const Answer& answer, const Sighting& wrong) {
  Case usual = wrong.test();
  usual.patterns = {};
  return wrong.test().is_patterned() && passes(answer, wrong.result->run.with({usual}));
}

bool is_only_when_optimised(const Answer& answer, const Sighting& wrong) {
  constexpr Effort kMostToRepeat = 25'000'000;
  const RunResult& result = *wrong.result;
  return result.run.code == Code::kOptimised && !is_sequence(result, wrong.finding) &&
         result.calls[wrong.finding.call].effort <= kMostToRepeat &&
         passes(answer, as_written(result, wrong.finding.call));
}

void add_likely_cause(Finding& finding, const Answer& answer, const Evidence& evidence,
                      const Sighting& wrong) {
  if (is_only_when_optimised(answer, wrong)) finding.facts["optimised"];
  // What the lab reads from the values would be beside the point.
  if (const std::string notes = advice::notes_on(finding.facts); !notes.empty()) {
    finding.explanation = notes;
    finding.see = {};
  } else if ((finding.explanation.empty() || wrong.result->run.warp_size == 64) &&
             is_only_at_this_width(answer, evidence, wrong)) {
    finding.explanation = fmt::format(
        "This case is right at warp width {0}, so the code assumes {0} lanes somewhere. Use "
        "WARP_SIZE and FULL_MASK, also for numbers that follow from them, such as a first distance "
        "of WARP_SIZE / 2.",
        wrong.result->run.warp_size == 32 ? 64 : 32);
    finding.see = sections::kWidths;
  } else if (std::ranges::any_of(evidence.faults(), [](const Sighting& fault) {
               return fault.finding.severity == Severity::kError;
             })) {
    // The simulator's own errors are a likelier cause than what the lab reads from the values.
    finding.explanation.clear();
    finding.see = {};
  } else if (finding.explanation.empty()) {
    finding.explanation =
        is_only_with_these_values(answer, wrong)
            ? "This size is right with the lab's usual values. Which line treats these differently?"
            : wrong.result->wrong.value().suggestion;
  }
}

}  // namespace

void follow_leads(const Answer& answer, const RunResult& optimised, Evidence& evidence) {
  if (const std::optional<size_t> call = call_over_a_bound(answer.part, optimised);
      call && check_rules(answer.part, evidence.results()).empty())
    evidence.add(execute(answer, as_written(optimised, *call)));

  // A race is only speculation if the code as written does not have it, and if the optimised code
  // is right in whichever order its threads run.
  for (const Finding& race : optimised.findings) {
    if (!Evidence::may_be_speculation(optimised, race) || evidence.is_speculation(race)) continue;
    const CallResult& call = optimised.calls[race.call];
    bool is_harmless = call.verdict == CallResult::kRight;
    std::vector<Run> runs = {as_written(optimised, race.call)};
    for (const sim::Schedule schedule : {sim::Schedule::kForward, sim::Schedule::kReverse})
      runs.push_back(in_order(optimised.run, {&call, 1}, schedule, kOtherOrderSeed));
    for (const Run& run : runs) {
      if (!is_harmless) break;
      const RunResult& result = evidence.add(execute(answer, run));
      is_harmless = result.got_through();
      // The code as written speaks for itself.
      if (run.code == Code::kAsWritten && has_kind(result.findings, Kind::kSharedRace)) break;
    }
    if (is_harmless) evidence.put_down_to_speculation(race);
  }
}

void illustrate_failures(const Answer& answer, const Plan& plan, Effort budget,
                         Evidence& evidence) {
  const auto illustrate = [&](const Sighting& sighting) {
    std::optional<RunResult> smallest = shrink(answer, *sighting.result, sighting.finding, budget);
    if (!smallest) return;
    smallest->run.is_shrunk = true;
    const RunResult& shown = evidence.add_illustration(std::move(*smallest));

    // What unwatched blocks did wrong may explain the result.
    Run watched = shown.run.with({});
    watched.checks = sim::Checks::kByPath;
    watched.code = Code::kAsWritten;
    watched.sample_instructions = plan.checked(watched.warp_size).sample_instructions;
    for (const CallResult& call : shown.calls) watched.cases.push_back(call.test);
    if (shown.wrong && shown.run.sample_instructions < watched.sample_instructions &&
        shown.run.checks != sim::Checks::kAll && shown.calls.back().effort <= budget)
      evidence.add_illustration(execute(answer, watched));
  };
  if (const std::optional<Sighting> wrong = evidence.wrong_result();
      wrong && wrong->finding.cause != Cause::kDoneOnHost)
    illustrate(*wrong);
  for (const Sighting& fault : evidence.faults()) {
    if (fault.finding.severity != Severity::kError) continue;
    // Each trial of a hang would take as long as the first.
    if (fault.finding.kind != Kind::kTimeout && fault.finding.cause != Cause::kNone &&
        !fault.result->run.is_shrunk)
      illustrate(fault);
    break;
  }
}

CaseSequence calls_behind(const Sighting& sighting) {
  if (!is_sequence(*sighting.result, sighting.finding)) return {sighting.test()};
  CaseSequence calls;
  for (size_t i = 0; i <= sighting.finding.call; ++i)
    calls.push_back(sighting.result->calls[i].test);
  return calls;
}

Finding in_context(const Answer& answer, const Evidence& evidence, const Sighting& sighting) {
  Finding finding = sighting.finding;
  const Run& run = sighting.result->run;
  if (finding.kind == Kind::kBuild || finding.cause == Cause::kDoneOnHost) return finding;
  if (is_sequence(*sighting.result, finding))
    finding.facts["earlier_call"] = describe(sighting.result->calls[finding.call - 1].test);
  if (finding.kind == Kind::kWrongResult) {
    if (run.code == Code::kAsWritten)
      finding.where += fmt::format(", warp width {}", run.warp_size);
    add_likely_cause(finding, answer, evidence, sighting);
  }
  if (run.code == Code::kOptimised && finding.kind != Kind::kRule)
    finding.where += ", in the optimised build";
  if (run.code == Code::kOptimised && finding.is_race()) finding.facts["optimised_race"];
  if (finding.cause == Cause::kNone && finding.kind != Kind::kWrongResult &&
      finding.facts.contains("earlier_call"))
    finding.explanation += " " + advice::notes_on(finding.facts);
  if (finding.kind == Kind::kRule && run.purpose == Run::kRequired) return finding;

  constexpr uint64_t kLargestDescribed = 1 << 24;
  const Case& test = sighting.test();
  if (finding.kind != Kind::kRule || !test.is_listed())
    finding.repeat = to_text(answer.problem, calls_behind(sighting));
  if ((finding.kind == Kind::kWrongResult || test.is_patterned()) &&
      test.bytes <= kLargestDescribed) {
    CaseData data(answer.problem);
    data.prepare(test, run.seed);
    finding.input = data.inputs_in_words();
  }
  return finding;
}

}  // namespace warplab
