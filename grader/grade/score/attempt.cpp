#include "grade/score/attempt.hpp"

#include <algorithm>
#include <future>

#include "base/one_core.hpp"
#include "grade/run/case_runner.hpp"
#include "grade/run/lab_reader.hpp"
#include "grade/score/leads.hpp"
#include "grade/score/rules.hpp"
#include "grade/score/speed.hpp"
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
  Attempt(Answer answer, const std::string& source, const GradeOptions& options)
      : answer_(std::move(answer)), source_(source), options_(options) {}

  void run() {
    if (!options_.only_case.empty()) return repeat_case();
    survey();
    check_small_cases();
    if (goes_on()) sweep();
    if (options_.depth == Depth::kQuick) {
      if (evidence_.is_right()) estimate_speed();
      return;
    }
    if (goes_on()) climb_ladder();
    if (goes_on()) run_full_size_and_search();
  }

  void write(LabReport& report) {
    constexpr Effort kQuickShrinking = 25'000'000;
    constexpr Effort kWholeShrinking = 150'000'000;
    if (options_.only_case.empty()) {
      illustrate_failures(answer_, plan_,
                          options_.depth == Depth::kWhole ? kWholeShrinking : kQuickShrinking,
                          evidence_);
    }
    evidence_.count_cases(report);
    write_findings(report);
    if (!evidence_.is_right() || !options_.only_case.empty()) return;
    if (options_.depth == Depth::kWhole) report.unreached_lines = unreached_lines();
    if (timed_ != nullptr && answer_.lab.has_speed())
      report.speed = modelled_speed(answer_, *timed_);
  }

  // Only code that the simulator has found clean at full size may run on a card, which other code
  // might hang.
  void measure(Builder& builder, const Gpu& gpu, LabReport& report) const {
    if (evidence_.has_errors() || timed_ == nullptr || timed_->calls[0].test.tier != Tier::kTimed)
      return;
    auto outcome = measured_speed(answer_, builder, source_, gpu, options_.cases.seed);
    ++report.cases;
    if (const auto* failure = std::get_if<Finding>(&outcome)) {
      report.findings.insert(report.findings.begin(), *failure);
      report.groups.back().state = CaseGroupResult::kWrong;
      report.speed = {};
      return;
    }
    ++report.cases_passed;
    if (options_.speed != SpeedSource::kMeasured || !answer_.lab.has_speed()) return;
    // The bottleneck always comes from the model.
    std::get<Speed>(outcome).limit = report.speed.limit;
    report.speed = std::get<Speed>(outcome);
  }

 private:
  bool stops_at_errors() const { return options_.depth != Depth::kWhole; }

  // A whole grade goes on after a race or a broken rule, so that mending one never loses points.
  bool goes_on() const {
    return evidence_.is_right() &&
           !(stops_at_errors() && (evidence_.has_errors() || breaks_a_rule()));
  }

  bool breaks_a_rule() const { return !check_rules(answer_.lab, evidence_.results()).empty(); }

  bool has_timed_case() const { return !answer_.problem.cases(Tier::kTimed, 32).empty(); }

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
      if (result->run.card != nullptr && result->got_through()) timed_ = result;
      if (result->run.is_judged()) follow_leads(answer_, *result, evidence_);
    }
  }

  template <class AtWidth>
  void at_both_widths(AtWidth at_width) {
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
    if (!answer_.lab.needs_timed_case()) return;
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
    at_both_widths([&](int warp_size) { return in_each_order(plan_.checked(warp_size)); });
  }

  void sweep() {
    const int here = sched_getcpu();
    at_both_widths([&](int warp_size) {
      // The sweep is mostly messages between the simulator and the answer's process.
      const OneCore together(here + warp_size / 64);
      return Results{execute(answer_, options_.depth == Depth::kQuick ? plan_.quick_sweep(warp_size)
                                                                      : plan_.sweep(warp_size))};
    });
  }

  // A sample can miss the busy blocks, or those that others wait for. If it has moved less data
  // than any answer must, or has not got through, the timed case is run after all.
  void estimate_speed() {
    if (!answer_.lab.needs_timed_case()) return;
    const Case timed = answer_.problem.timed_case(32);
    RunResult estimate = execute(answer_, plan_.estimate(options_.profile));
    if (estimate.got_through() &&
        estimate.cost.bytes_moved >= 0.9 * answer_.problem.least_work(timed).bytes)
      add({std::move(estimate)});
    else if (goes_on())
      add(run_timed(answer_, plan_.timed(options_.profile, {}).with({timed})));
  }

  void climb_ladder() {
    const auto ladder = [&](int warp_size) {
      return Results{
          execute(answer_, plan_.ladder(warp_size, pace_of(warp_size, Code::kAsWritten)))};
    };
    side_by_side([&] { return ladder(32); },
                 [&] {
                   Results results = ladder(64);
                   if (results[0].is_right()) append(results, run_optimised());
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

  void run_full_size_and_search() {
    const auto full_size = [&] {
      if (!has_timed_case()) return Results{};
      Results results =
          run_timed(answer_, plan_.timed(options_.profile, pace_of(32, Code::kOptimised)));
      if (results[0].is_right())
        results.push_back(execute(answer_, plan_.full_size(pace_of(32, Code::kAsWritten))));
      return results;
    };
    const auto search = [&] {
      Results results;
      for (const int warp_size : {32, 64}) {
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
    at_both_widths([&](int warp_size) {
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
  void write_findings(LabReport& report) const {
    std::vector<Sighting> sightings = evidence_.faults();
    if (const std::optional<Sighting> wrong = evidence_.wrong_result()) {
      sightings.insert(std::ranges::find(sightings, Kind::kTimeout,
                                         [](const Sighting& any) { return any.finding.kind; }),
                       *wrong);
    }
    if (evidence_.is_right())
      std::ranges::move(check_rules(answer_.lab, evidence_.results()),
                        std::back_inserter(sightings));
    std::ranges::stable_sort(sightings, {},
                             [](const Sighting& any) { return any.finding.severity; });

    advice::Reader reader = reader_for(answer_.lab);
    if (options_.cites_only_own_handout)
      reader.has_handout = [&](const std::string& id) { return id == answer_.lab.id; };
    for (Sighting& sighting : sightings) {
      advice::add_advice(sighting.finding, reader);
      Finding& finding = report.findings.emplace_back(in_context(answer_, evidence_, sighting));
      if (finding.cause == Cause::kNone) advice::add_advice(finding, reader);
    }
    if (options_.on_failure && !sightings.empty() && sightings[0].result->run.is_judged())
      options_.on_failure(sightings[0].result->run.with(calls_behind(sightings[0])));
    if (!options_.on_call) return;
    for (const RunResult& result : evidence_.results()) {
      for (const CallResult& call : result.calls) {
        if (result.run.is_judged() && call.verdict != CallResult::kLeftOut)
          options_.on_call(call.test);
      }
    }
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

  Answer answer_;
  const std::string& source_;
  const GradeOptions& options_;
  Plan plan_{answer_, options_.cases.seed};
  Evidence evidence_{answer_.problem};
  const RunResult* timed_ = nullptr;  // the one whose time counts
};

}  // namespace

LabReport attempt(Builder& builder, const Lab& lab, const std::string& kernel,
                  const GradeOptions& options) {
  LabReport report{.id = lab.id, .title = lab.title, .file = "kernel.cu", .source = kernel};
  auto library = std::async(std::launch::async, [&] { return builder.lab_problem(lab); });
  const std::shared_ptr<AnswerBudget> budget = builder.new_budget();
  auto wide = std::async(std::launch::async,
                         [&] { return builder.lab_for_simulator(lab, kernel, 64, false, budget); });
  std::array<Built<SimulatorBuild>, 2> built = {
      builder.lab_for_simulator(lab, kernel, 32, true, budget), wide.get()};
  const Problem problem(library.get());
  Answer answer{.lab = lab, .problem = problem, .stop = options.stop};
  for (size_t i = 0; i < built.size(); ++i) {
    if (auto* failure = std::get_if<Finding>(&built[i])) {
      if (i == 1) failure->where = "only at warp width 64";
      report.findings = {*failure};
      return report;
    }
    answer.builds[i] = &std::get<SimulatorBuild>(built[i]);
  }
  std::mutex progress;
  answer.on_case = [&](const Case& test) {
    const std::lock_guard lock(progress);
    if (options.on_case) options.on_case(lab, test);
  };

  Attempt grading(answer, kernel, options);
  grading.run();
  grading.write(report);
  if (options.gpu && options.depth != Depth::kQuick) grading.measure(builder, *options.gpu, report);
  if (const std::optional<Finding> refusal = refuse_if_impossible(report.speed)) {
    report.findings.insert(report.findings.begin(), *refusal);
    report.speed = {};
  }
  return report;
}

}  // namespace warplab
