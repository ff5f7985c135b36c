#include "grade/fix/subjects.hpp"

#include <algorithm>
#include <chrono>

#include "base/text.hpp"
#include "grade/fix/fix.hpp"
#include "grade/run/case_runner.hpp"
#include "grade/run/plan.hpp"
#include "grade/score/rules.hpp"

namespace warplab::fix {
namespace {

// Even the shortest search runs the code four times.
constexpr Effort kMostForOneRun = 40'000'000;

// Stands for a run that proves nothing, and is like no finding of the code's own.
Finding no_result() { return {.kind = Kind::kUnsupported, .message = "the trial did not end"}; }

void add_result(TrialResult& sum, const RunResult& result) {
  std::ranges::copy(result.findings, std::back_inserter(sum.findings));
  if (result.wrong) sum.findings.push_back(result.wrong->finding);
}

Answer built_as(Answer answer, const SimulatorBuild& build) {
  answer.builds = {&build, &build};
  answer.on_case = {};
  return answer;
}

// Passages are counted in every block.
Run counting(Run run, sim::Passages* passages) {
  run.passages = passages;
  if (passages != nullptr) run.checks = sim::Checks::kAll;
  return run;
}

Trial repeating(const Answer& answer, const Failure& failure) {
  return {failure.run.warp_size, [&](const SimulatorBuild& build, sim::Passages* passages) {
            Run run = counting(failure.run, passages);
            run.pace = {};
            run.budget = run.schedule == sim::Schedule::kLockstep ? 8 * failure.effort + 4'000'000
                                                                  : 2 * failure.effort + 200'000;
            const RunResult result = execute(built_as(answer, build), run);
            TrialResult sum;
            add_result(sum, result);
            if (std::ranges::count(result.calls, CallResult::kLeftOut, &CallResult::verdict) != 0)
              sum.findings.push_back(no_result());
            return sum;
          }};
}

// With three blocks, one can meet another that has not yet heard from the first.
const CallResult* first_contested(const std::vector<CallResult>& calls) {
  constexpr Effort kMostToReorder = 2'000'000;
  const auto call = std::ranges::find_if(calls, [](const CallResult& any) {
    return any.contested_blocks >= 3 && any.verdict == CallResult::kRight &&
           any.effort <= kMostToReorder;
  });
  return call == calls.end() ? nullptr : &*call;
}

// The checked tier under the lab's rules. Another order is slow, so only one case gets it.
Trial checking(const Answer& answer, uint64_t seed, int warp_size) {
  return {
      warp_size, [&answer, seed, warp_size](const SimulatorBuild& build, sim::Passages* passages) {
        const Answer mended = built_as(answer, build);
        const Run run = counting(Plan(mended, seed).checked(warp_size), passages);
        std::deque<RunResult> results = {execute(mended, run)};
        if (passages != nullptr) return TrialResult{};
        const CallResult* contested = first_contested(results[0].calls);
        if (warp_size == 32 && contested != nullptr && !has_errors(results[0].findings)) {
          results.push_back(execute(mended, in_order(results[0].run, {contested, 1},
                                                     sim::Schedule::kReverse, kOtherOrderSeed)));
        }
        TrialResult sum;
        for (const RunResult& result : results) add_result(sum, result);
        for (const Sighting& broken : check_rules(answer.part, results, false))
          sum.findings.push_back(broken.finding);
        return sum;
      }};
}

// A program judges its own results, and says so in its exit status.
void add_exit_status(std::vector<Finding>& findings, const RunReport& report) {
  if (report.exit_code != 0) findings.push_back({.kind = Kind::kWrongResult});
}

}  // namespace

void try_on_answer(Builder& builder, const Answer& answer, const advice::Reader& reader,
                   const std::vector<Failure>& failures, const std::vector<Finding>& broken_rules,
                   LabReport& report) {
  const auto can_repeat = [](const Failure& any) {
    return any.run.code == Code::kAsWritten && any.effort <= kMostForOneRun;
  };
  const auto race = std::ranges::find_if(failures, [&](const Failure& any) {
    return can_repeat(any) && is_worth_trying(any.finding);
  });
  if (race == failures.end()) return;
  const auto reported = std::ranges::find_if(
      report.findings, [&](const Finding& any) { return same_fault(any, race->finding); });
  if (reported == report.findings.end()) return;

  Subject subject{.file = "kernel.cu",
                  .source = report.source,
                  .build =
                      [&](const std::string& source, int warp_size) {
                        return builder.lab_for_simulator(answer.lab, source, warp_size, false);
                      },
                  .trials = {repeating(answer, *race)},
                  .shown = {race->finding},
                  .unshown = broken_rules,
                  .reader = reader};
  for (const Failure& other : failures) {
    if (&other == &*race || other.finding.kind == Kind::kRule) continue;
    const bool is_repeated = can_repeat(other) && other.finding.severity == Severity::kError;
    (is_repeated ? subject.shown : subject.unshown).push_back(other.finding);
    if (is_repeated) subject.trials.push_back(repeating(answer, other));
  }
  subject.trials.push_back(checking(answer, race->run.seed, 32));
  if (answer.has_64_lanes()) subject.trials.push_back(checking(answer, race->run.seed, 64));
  try_fixes(subject, report.findings, reported - report.findings.begin());
}

void try_on_program(Builder& builder, const ProgramRun& request, RunReport& report) {
  constexpr Effort kForCheckedInstruction = 4;
  const auto race = std::ranges::find_if(report.findings, is_worth_trying);
  if (race == report.findings.end() || race->sites.empty() ||
      kForCheckedInstruction * report.instructions > kMostForOneRun)
    return;
  const fs::path file = race->sites.front().file;
  if (std::ranges::count(request.sources.files, file) == 0) return;

  const auto build = [&](const std::string& source, int warp_size) {
    ProgramSources sources = request.sources;
    sources.texts[file] = source;
    return builder.program_for_simulator(sources, warp_size, false);
  };
  const auto run = [&](const SimulatorBuild& built, sim::Passages* passages) {
    ProgramRun again = as_repeat(request);
    again.trace = nullptr;
    again.passages = passages;
    again.limits.instructions = std::min(again.limits.instructions, kMostForOneRun);
    const auto start = std::chrono::steady_clock::now();
    const RunReport own = run_built_program(built, again);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    TrialResult result{own.findings, time.count()};
    add_exit_status(result.findings, own);
    return result;
  };
  Subject subject{.file = file,
                  .source = to_plain_utf8(read_file(file)),
                  .build = build,
                  .trials = {{request.warp_size, run}},
                  .shown = report.findings,
                  .reader = advice::reader_with(find_kit().root / "labs")};
  add_exit_status(subject.shown, report);
  try_fixes(subject, report.findings, race - report.findings.begin());
}

}  // namespace warplab::fix
