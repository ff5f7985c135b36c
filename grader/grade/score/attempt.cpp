#include "grade/score/attempt.hpp"

#include <algorithm>
#include <future>

#include "base/one_core.hpp"
#include "grade/run/case_runner.hpp"
#include "grade/run/lab_reader.hpp"
#include "grade/score/host_work.hpp"
#include "grade/score/leads.hpp"
#include "grade/score/rules.hpp"
#include "grade/score/speed.hpp"
#include "grade/score/totals.hpp"
#include "grade/search/landmarks.hpp"
#include "grade/search/search.hpp"

namespace warplab {
namespace {

using Results = std::vector<RunResult>;

void append(Results& results, Results more) {
  std::ranges::move(more, std::back_inserter(results));
}

// Takes one answer through the stages of a grade. Each stage adds the results of its runs to the
// evidence, and the report is written from that at the end.
class Attempt {
 public:
  Attempt(Answer& answer, const std::string& source, const GradeOptions& options)
      : answer_(answer), source_(source), options_(options) {
    if (!answer.part.needs_timed_case() && answer.problem.cases(Tier::kTimed, 32).empty()) return;
    answer.problem.timed_case(32);  // this throws if there is none
    const size_t count = std::max<size_t>(1, answer.part.goals.size());
    for (size_t i = 0; i < count; ++i) timed_.push_back({answer.problem.timing(i, i + 1 == count)});
  }

  void run() {
    if (!options_.only_case.empty()) return repeat_case();
    survey();
    check_small_cases();
    // A bound for each element may be broken by a small case, and yet be kept at full size.
    if (options_.depth == Depth::kFirstError && evidence_.is_right() && breaks_a_rule(true))
      count_at_full_size();
    if (goes_on()) sweep();
    if (options_.depth == Depth::kQuick) {
      if (evidence_.is_right()) estimate_speed();
    } else {
      if (goes_on()) climb_ladder();
      if (goes_on()) run_full_size_and_search();
    }
    look_for_host_work(answer_, evidence_);
    // Partial credit needs every rule kept, even by an answer that stopped early.
    if (evidence_.has_errors() && evidence_.has_a_right_group()) count_at_full_size();
  }

  Failures write(LabReport& report) {
    constexpr Effort kQuickShrinking = 25'000'000;
    constexpr Effort kWholeShrinking = 150'000'000;
    if (options_.only_case.empty()) {
      illustrate_failures(answer_, plan_,
                          options_.depth == Depth::kWhole ? kWholeShrinking : kQuickShrinking,
                          evidence_);
    }
    evidence_.count_cases(report);
    report.rules_were_checked = can_judge_rules_at_full_size();
    Failures failures = write_findings(report);
    if (!evidence_.is_right() || !options_.only_case.empty()) return failures;
    if (options_.depth == Depth::kWhole) report.unreached_lines = unreached_lines();
    std::vector<Speed> speeds = untimed_speeds(answer_.part);
    for (size_t i = 0; i < speeds.size(); ++i) {
      if (timed_[i].result != nullptr)
        speeds[i] = modelled_speed(answer_.with(timed_[i].problem), *timed_[i].result);
    }
    set_speeds(report, std::move(speeds));
    return failures;
  }

  // Only code that the simulator has found clean at full size may run on a card, which other code
  // might hang.
  void measure(Builder& builder, const Gpu& gpu, LabReport& report) const {
    const auto has_run_at_full_size = [](const TimedCase& timed) {
      return timed.result != nullptr && timed.result->run.is_judged() &&
             timed.result->calls[0].test.tier == Tier::kTimed;
    };
    if (evidence_.has_errors() || !std::ranges::all_of(timed_, has_run_at_full_size)) return;
    std::vector<Speed> speeds;
    for (size_t i = 0; i < timed_.size(); ++i) {
      auto outcome = measured_speed(answer_.with(timed_[i].problem), i, builder, source_, gpu,
                                    options_.cases.seed);
      ++report.cases;
      if (const auto* failure = std::get_if<Finding>(&outcome)) {
        report.findings.insert(report.findings.begin(), *failure);
        report.groups = evidence_.groups(&timed_[i].result->calls[0].test);
        return set_speeds(report, untimed_speeds(answer_.part));
      }
      ++report.cases_passed;
      // The bottleneck always comes from the model.
      speeds.emplace_back(std::get<Speed>(outcome)).limit = report.each_speed()[i].limit;
    }
    if (options_.speed == SpeedSource::kMeasured && answer_.part.has_speed())
      set_speeds(report, std::move(speeds));
  }

 private:
  // One of the cases that are timed. The last has the rest of the timed tier too.
  struct TimedCase {
    Problem problem;
    const RunResult* result = nullptr;  // the one whose time counts
  };

  bool stops_at_errors() const { return options_.depth != Depth::kWhole; }

  // A whole grade goes on after a race or a broken rule, so that mending one never loses points.
  bool goes_on() const {
    return evidence_.is_right() &&
           !(stops_at_errors() && (evidence_.has_errors() || breaks_a_rule(true)));
  }

  Severity severity_of_rules() const {
    return answer_.lab.severities.of(Kind::kRule, Cause::kNone);
  }

  bool breaks_a_rule(bool also_at_full_size) const {
    return severity_of_rules() == Severity::kError &&
           !check_rules(answer_.part, evidence_.results(), also_at_full_size).empty();
  }

  bool can_judge_rules_at_full_size() const {
    return evidence_.is_right() || timed_.empty() || !has_rule_at_full_size(answer_.part) ||
           has_counts_at_full_size(answer_, evidence_.results());
  }

  Run timed_run(size_t goal, Pace pace) const {
    Run run =
        Plan(answer_.with(timed_[goal].problem), options_.cases.seed).timed(options_.profile, pace);
    run.goal = goal;
    return run;
  }

  RunResult estimate(size_t goal) const {
    Run run = plan_.estimate(options_.profile).with({timed_[goal].problem.timed_case(32)});
    run.goal = goal;
    return execute(answer_, run);
  }

  // Runs two lists of runs on a core each, and adds their results in a fixed order. Those of the
  // optimised build may call for further runs.
  template <class First, class Second>
  void side_by_side(First first, Second second) {
    auto other = std::async(std::launch::async, second);
    Results results = first();
    append(results, other.get());
    add(std::move(results));
  }

  void add(Results results) {
    std::vector<const RunResult*> added;
    added.reserve(results.size());
    for (RunResult& result : results) added.push_back(&evidence_.add(std::move(result)));
    for (const RunResult* result : added) {
      if (result->run.code != Code::kOptimised) continue;
      if (result->run.card != nullptr && result->got_through())
        timed_[result->run.goal].result = result;
      if (result->run.is_judged()) follow_leads(answer_, *result, evidence_);
    }
  }

  template <class AtWidth>
  void at_each_width(AtWidth at_width) {
    if (!answer_.has_64_lanes()) return add(at_width(32));
    side_by_side([&] { return at_width(32); }, [&] { return at_width(64); });
  }

  // The pace of the largest case that this build has got through.
  Pace pace_of(int warp_size, Code code) const {
    Pace pace;
    for (const RunResult& result : evidence_.results()) {
      const Run& run = result.run;
      if (run.purpose == Run::kAffordable && run.warp_size == warp_size && run.code == code &&
          result.pace.units > pace.units)
        pace = result.pace;
    }
    return pace;
  }

  void survey() {
    if (!answer_.part.needs_timed_case()) return;
    const RunResult& result =
        evidence_.add(execute(answer_, plan_.survey(32).with({answer_.problem.timed_case(32)})));
    if (!result.got_through()) return;
    answer_.grid_threads = result.of_largest.at(Counter::kMainLaunchBlocks).value *
                           result.of_largest.at(Counter::kMainLaunchBlockSize).value;
  }

  // A run in lockstep always comes first: how often a loop retries depends on the schedule, and the
  // rules must not.
  Results in_each_order(const Run& run) const {
    Results results = {execute(answer_, run)};
    std::vector<Run> others;
    if (options_.cases.schedule != sim::Schedule::kLockstep) {
      others.push_back(
          in_order(run, results[0].calls, options_.cases.schedule, options_.cases.seed));
    }
    if (!has_errors(results[0].findings))
      std::ranges::move(plan_.other_orders(results[0]), std::back_inserter(others));
    for (const Run& other : others) {
      if (!results.back().is_right()) break;
      results.push_back(execute(answer_, other));
    }
    return results;
  }

  void check_small_cases() {
    at_each_width([&](int warp_size) { return in_each_order(plan_.checked(warp_size)); });
  }

  void sweep() {
    const int here = sched_getcpu();
    at_each_width([&](int warp_size) {
      // The sweep is mostly messages between the simulator and the answer's process.
      const OneCore together(here + warp_size / 64);
      return Results{execute(answer_, options_.depth == Depth::kQuick ? plan_.quick_sweep(warp_size)
                                                                      : plan_.sweep(warp_size))};
    });
  }

  // If the sample will not do, the timed case is run after all.
  void estimate_speed() {
    if (!answer_.part.needs_timed_case()) return;
    for (size_t goal = 0; goal < timed_.size(); ++goal) {
      const Problem& problem = timed_[goal].problem;
      const Case timed = problem.timed_case(32);
      RunResult sample = estimate(goal);
      if (has_moved_the_data(problem, sample))
        add({std::move(sample)});
      else if (goes_on())
        add(run_timed(answer_.with(problem), timed_run(goal, {}).with({timed})));
    }
  }

  // Gets the counts for the rules that are judged at full size, if they can still matter. As with
  // the speed, a sample will do if it has done the work.
  void count_at_full_size() {
    const auto is_counted = [&] { return has_counts_at_full_size(answer_, evidence_.results()); };
    if (timed_.empty() || !has_rule_at_full_size(answer_.part) || breaks_a_rule(false) ||
        is_counted())
      return;
    evidence_.add(estimate(0));
    if (!is_counted())
      add({execute(answer_, timed_run(0, {}).with({answer_.problem.timed_case(32)}))});
  }

  void climb_ladder() {
    const auto ladder = [&](int warp_size) {
      return Results{
          execute(answer_, plan_.ladder(warp_size, pace_of(warp_size, Code::kAsWritten)))};
    };
    side_by_side([&] { return ladder(32); },
                 [&] {
                   Results results = answer_.has_64_lanes() ? ladder(64) : Results{};
                   if (std::ranges::all_of(results, &RunResult::is_right))
                     append(results, run_optimised());
                   return results;
                 });
  }

  // The optimised build climbs the rest of the ladder only if some of its lines are still
  // unreached.
  Results run_optimised() const {
    Results results = {execute(answer_, plan_.optimised(false))};
    const std::set<SourceLine> lines = inventory_of(answer_, 32, Code::kOptimised).lines;
    if (results[0].is_right() && !std::ranges::includes(results[0].lines_reached, lines))
      results.push_back(execute(answer_, plan_.optimised(true, results[0].pace)));
    return results;
  }

  // Whether a run has reached lines that need a large case, and that no run at 64 lanes has.
  bool reaches_new_lines(const RunResult& latest) const {
    return std::ranges::any_of(latest.lines_reached, [&](const SourceLine& line) {
      return std::ranges::none_of(evidence_.results(), [&](const RunResult& earlier) {
        return (earlier.run.warp_size == 64 || earlier.run.purpose == Run::kRequired) &&
               earlier.lines_reached.contains(line);
      });
    });
  }

  void run_full_size_and_search() {
    const auto full_size = [&] {
      Results results;
      for (size_t goal = 0; goal < timed_.size(); ++goal) {
        append(results, run_timed(answer_.with(timed_[goal].problem),
                                  timed_run(goal, pace_of(32, Code::kOptimised))));
        if (!std::ranges::all_of(results, &RunResult::is_right)) return results;
      }
      // What is too slow when it is optimised is slower still as it was written.
      if (results.empty() || !(results[0].got_through() || results[0].too_large)) return results;
      results.push_back(execute(answer_, plan_.full_size(32, pace_of(32, Code::kAsWritten))));
      if (answer_.has_64_lanes() && !answer_.problem.cases(Tier::kTimed, 64).empty() &&
          results.back().is_right() && reaches_new_lines(results.back()))
        results.push_back(execute(answer_, plan_.full_size(64, pace_of(64, Code::kAsWritten))));
      return results;
    };
    const auto search = [&] {
      Results results;
      for (const int warp_size : {32, 64}) {
        if (warp_size == 64 && !answer_.has_64_lanes()) break;
        if (answer_.problem.domain().empty() || !std::ranges::all_of(results, &RunResult::is_right))
          break;
        const OneCore together(sched_getcpu());
        append(results, search_for_failure(answer_, plan_, warp_size, source_, stops_at_errors()));
      }
      return results;
    };
    side_by_side(full_size, search);
  }

  // Runs the calls in every way in which a grade might have.
  void repeat_case() {
    at_each_width([&](int warp_size) {
      Results results;
      for (const CaseSequence& calls :
           parse_cases(answer_.problem, options_.only_case, warp_size)) {
        Run small = plan_.checked(warp_size).with(calls);
        Run large = plan_.ladder(warp_size, {}).with(calls);
        small.is_shrunk = large.is_shrunk = true;
        large.budget = small.budget;
        std::vector<Run> runs = {large, large};
        runs.back().sample_instructions = 0;
        runs.back().reuses_addresses = true;
        if (warp_size == 32) runs.emplace_back(large).code = Code::kOptimised;
        append(results, in_each_order(small));
        for (const Run& run : runs) results.push_back(execute(answer_, run));
      }
      return results;
    });
  }

  // Errors come first. Among them a fault explains a wrong result, but a larger case that runs out
  // of time does not.
  Failures write_findings(LabReport& report) const {
    std::vector<Sighting> sightings = evidence_.faults();
    if (const std::optional<Sighting> wrong = evidence_.wrong_result()) {
      sightings.insert(std::ranges::find(sightings, Kind::kTimeout,
                                         [](const Sighting& any) { return any.finding.kind; }),
                       *wrong);
    }
    Failures failures;
    for (Sighting& broken :
         check_rules(answer_.part, evidence_.results(), report.rules_were_checked)) {
      failures.broken_rules.push_back(broken.finding);
      // Until some group is right, the rules cost nothing, and would only distract.
      if (evidence_.is_right() || report.right_groups() != 0)
        sightings.emplace_back(std::move(broken)).finding.severity = severity_of_rules();
    }
    std::ranges::stable_sort(sightings, {},
                             [](const Sighting& any) { return any.finding.severity; });

    const advice::Reader reader = reader_of(answer_, options_);
    for (const Sighting& sighting : sightings) {
      Finding& finding = report.findings.emplace_back(in_context(answer_, evidence_, sighting));
      advice::add_advice(finding, reader);
      if (!sighting.result->run.is_judged()) continue;
      const CaseSequence calls = calls_behind(sighting);
      Effort effort = 0;
      for (size_t back = 0; back < calls.size(); ++back)
        effort += sighting.result->calls[finding.call - back].effort;
      failures.listed.push_back({finding, sighting.result->run.with(calls), effort});
    }
    for (const RunResult& result : evidence_.results()) {
      for (const CallResult& call : result.calls) {
        if (options_.on_call && result.run.is_judged() && call.verdict != CallResult::kLeftOut)
          options_.on_call(call.test);
      }
    }
    return failures;
  }

  std::vector<int> unreached_lines() const {
    std::set<SourceLine> lines = inventory_of(answer_, 32, Code::kAsWritten).lines;
    for (const RunResult& result : evidence_.results()) {
      for (const SourceLine& line : result.lines_reached) lines.erase(line);
    }
    std::vector<int> numbers;
    for (const SourceLine& line : lines) {
      if (line.file == "kernel.cu") numbers.push_back(line.line);
    }
    return numbers;
  }

  Answer& answer_;
  const std::string& source_;
  const GradeOptions& options_;
  Plan plan_{answer_, options_.cases.seed};
  Evidence evidence_{answer_.problem};
  std::vector<TimedCase> timed_;
};

}  // namespace

const Run* Failures::run_showing(const Finding& finding) const {
  const auto failure = std::ranges::find_if(listed, [&](const fix::Failure& any) {
    return any.finding.message == finding.message && any.finding.sites == finding.sites;
  });
  return failure == listed.end() ? nullptr : &failure->run;
}

advice::Reader reader_of(const Answer& answer, const GradeOptions& options) {
  advice::Reader reader = reader_for(answer.lab, answer.part);
  if (options.cites_only_own_handout)
    reader.has_handout = [own = answer.lab.id](const std::string& id) { return id == own; };
  return reader;
}

Failures attempt(Answer& answer, Builder& builder, const GradeOptions& options, LabReport& report) {
  Attempt grading(answer, report.source, options);
  grading.run();
  Failures failures = grading.write(report);
  if (options.gpu && options.depth != Depth::kQuick) grading.measure(builder, *options.gpu, report);
  for (const Speed& speed : report.each_speed()) {
    if (const std::optional<Finding> refusal = refuse_if_impossible(speed)) {
      report.findings.insert(report.findings.begin(), *refusal);
      set_speeds(report, untimed_speeds(answer.part));
      break;
    }
  }
  return failures;
}

}  // namespace warplab
