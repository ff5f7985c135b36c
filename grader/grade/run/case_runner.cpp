#include "grade/run/case_runner.hpp"

#include <algorithm>

#include "grade/run/case_groups.hpp"

namespace warplab {
namespace {

// Far more than a right answer takes, even a serial one or one with a large fixed grid.
double usual_allowance(const Case& test, uint64_t grid_threads) {
  const bool grid_may_be_fixed = grid_threads <= (uint64_t{1} << 24);
  return 80e6 + 400 * test.units +
         (grid_may_be_fixed ? 20.0 * static_cast<double>(grid_threads) : 0);
}

// A case that takes this much longer than the answer's own pace foretells is taken to hang.
double hang_threshold(const Case& test, const Pace& pace) {
  return 80e6 + 4 * pace.effort_for(test);
}

// The grader runs two runs at a time, and one of full size beside a search. With the answer's
// processes, these keep all of that under 2 GB.
sim::Limits limits_for(const Run& run, const Case& first, uint64_t host_bytes) {
  const bool is_full_size = first.tier == Tier::kTimed;
  return {.device_bytes =
              std::max<uint64_t>(256 << 20, is_full_size ? first.bytes : 0) + 2 * host_bytes,
          .bookkeeping_bytes = 384 << 20,
          .shadowed_bytes = run.purpose == Run::kRequired ? 16U << 20 : 4U << 20,
          .output_bytes = run.purpose == Run::kRequired ? 1U << 20 : 0};
}

SessionSetup setup_for(const Answer& answer, const Run& run, const Case& first) {
  const auto stop_if_asked = [&answer](const sim::Progress&) {
    if (answer.stop.stop_requested()) throw Cancelled{};
  };
  // Each session keeps to one core, so that even a racy answer gets the same grade every time.
  return {.warp_size = run.warp_size,
          .code = run.code,
          .has_one_multiprocessor = run.has_one_multiprocessor,
          .reuses_addresses = run.reuses_addresses,
          .device = {.profile = run.card,
                     .checks = run.checks,
                     .severities = answer.lab.severities,
                     .sample_instructions = run.sample_instructions,
                     .lets_blocks_overtake = run.lets_blocks_overtake,
                     .skips_kernels = run.purpose >= Run::kSurvey,
                     .counts_usage = !answer.part.rules.empty() && run.checks != sim::Checks::kNone,
                     .keeps_workload = run.keeps_workload,
                     .schedule = run.schedule,
                     .seed = run.schedule_seed,
                     .limits = limits_for(run, first, answer.problem.host_bytes()),
                     .trace = run.trace,
                     .passages = run.passages,
                     .on_progress = stop_if_asked,
                     .on_skipped_launch = run.on_skipped_launch}};
}

bool is_instruction_limit(const Finding& finding) {
  return finding.cause == Cause::kInstructionLimit || finding.cause == Cause::kCallLimit;
}

}  // namespace

CaseRunner::CaseRunner(const Answer& answer, const Run& run)
    : answer_(answer), data_(answer.problem), result_{.run = run.with({}), .pace = run.pace} {}

// A small case says little about a far larger one, since it is mostly overhead.
bool CaseRunner::is_beyond_budget(const Case& test) const {
  if (run().purpose == Run::kRequired) return false;
  return !has_budget() || test.bytes >= result_.too_large.value_or(UINT64_MAX) ||
         (run().is_judged() && test.units <= 64 * pace().units &&
          pace().effort_for(test) > 2 * static_cast<double>(run().budget - spent_));
}

bool CaseRunner::prepare(const Case& test) {
  if (run().is_judged() || run().purpose == Run::kHostAlone) {
    if (!data_.prepare(test, run().seed)) return false;
    data_.poison_outputs();
    return true;
  }
  if (test.tier == Tier::kTimed)
    data_.prepare_for_estimate(test);
  else
    data_.prepare_sizes(test);
  return true;
}

const CallResult& CaseRunner::call(const Case& test) {
  if (answer_.stop.stop_requested()) throw Cancelled{};
  launches_.clear();
  CallResult& call = result_.calls.emplace_back(CallResult{test});
  if (is_beyond_budget(test) || !prepare(test)) return call;
  if (answer_.on_case && run().is_judged()) answer_.on_case(test);
  try {
    if (session_ && session_->is_low_on_resources()) end_process();
    if (!session_) {
      result_.process_starts.push_back(result_.calls.size() - 1);
      session_ = std::make_unique<LabSession>(*answer_.builds[run().warp_size / 64],
                                              setup_for(answer_, run(), test),
                                              answer_.problem.host_bytes());
    }
    make_call(call);
  } catch (LoadFailure& failure) {
    failure.finding.call = result_.calls.size() - 1;
    add_unless_known(result_.findings, failure.finding);
    call.verdict = CallResult::kStopped;
  }
  return call;
}

void CaseRunner::make_call(CallResult& call) {
  const Case& test = call.test;
  sim::Device& device = session_->device();
  const size_t errors = device.findings().errors();
  const size_t covered = device.coverage().size();
  const size_t launches = device.launches().size();
  const uint64_t instructions = device.instructions_so_far();

  // The last case that starts may overrun the budget by half, and so has time to show that it
  // hangs.
  const auto budget = static_cast<double>(run().budget);
  const double usual = usual_allowance(test, answer_.grid_threads);
  const double hangs_after = std::max(hang_threshold(test, pace()), std::min(usual, budget / 2));
  const double least = run().purpose == Run::kRequired ? 0 : budget / 2;
  const double allowance =
      std::min(std::max(usual, hangs_after), std::max(budget - static_cast<double>(spent_), least));

  device.findings().start_call(result_.calls.size() - 1, describe(test));
  std::optional<WrongResult> wrong;
  if (run().is_judged())
    wrong = session_->call_and_judge(data_, static_cast<uint64_t>(allowance));
  else
    session_->call(data_, static_cast<uint64_t>(allowance));

  call.effort = device.instructions_so_far() - instructions;
  spent_ += call.effort;
  if (!session_->is_alive()) {
    const bool is_excused = excuse_early_end(allowance >= hangs_after);
    call.verdict = is_excused ? CallResult::kLeftOut : CallResult::kStopped;
    call.has_error = !is_excused;
    return;
  }
  call.verdict = wrong ? CallResult::kWrong : CallResult::kRight;
  call.has_error = device.findings().errors() != errors;
  call.is_new_ground = device.coverage().size() != covered;
  if (test.units >= pace().units) result_.pace = {test.units, call.effort};
  launches_.assign(device.launches().begin() + static_cast<ptrdiff_t>(launches),
                   device.launches().end());
  for (const sim::LaunchShape& launch : launches_)
    call.contested_blocks += launch.depends_on_order || launch.blocks_may_wait ? launch.blocks : 0;
  count(call);

  if (const std::optional<Finding> reread = device.take_reread(); wrong && reread) {
    wrong->finding.sites = reread->sites;
    wrong->finding.facts = reread->facts;
  }
  if (wrong &&
      (!result_.wrong || test.bytes < result_.calls[result_.wrong->finding.call].test.bytes)) {
    wrong->finding.call = result_.calls.size() - 1;
    result_.wrong = wrong;
  }
}

void CaseRunner::count(const CallResult& call) {
  const size_t number = result_.calls.size() - 1;
  sim::Device& device = session_->device();
  const sim::Usage usage = device.take_usage();
  if (device.setup().counts_usage) raise_counts(result_.peaks, usage, number, device);

  Counts& counts = result_.of_largest;
  const Case& earlier = result_.calls[counts.empty() ? number : counts.begin()->second.call].test;
  if (!counts.empty() && (earlier.tier == Tier::kTimed || earlier.units >= call.test.units)) return;
  counts.clear();
  if (run().is_judged() && run().code == Code::kAsWritten && device.setup().counts_usage)
    raise_counts(counts, usage, number, device);
  counts[Counter::kBytesToHost].value = usage.bytes_to_host.total;
  add_launch_counts(counts, launches_, number, device);
  if (run().card != nullptr) {
    result_.cost = device.cost();
    add_model_counts(counts, result_.cost, number);
  }
  for (auto& [counter, count] : counts) count.call = number;
}

// Ends the process, whose last call did not return. Returns true, and drops the finding that says
// so, if that is no fault of the answer's.
bool CaseRunner::excuse_early_end(bool had_enough_time) {
  const size_t number = result_.calls.size() - 1;
  const Run::Purpose purpose = run().purpose;
  end_process();
  if (purpose == Run::kRequired) return false;
  const auto is_excused = [&](const Finding& finding) {
    if (finding.call != number) return false;
    if (is_instruction_limit(finding)) return purpose != Run::kAffordable || !had_enough_time;
    return finding.cause == Cause::kMemoryLimit ||
           (finding.cause == Cause::kReliesOnBlockOrder && finding.severity == Severity::kWarning);
  };
  if (std::ranges::any_of(result_.findings, is_instruction_limit)) spent_ = run().budget;
  if (std::ranges::count(result_.findings, Cause::kMemoryLimit, &Finding::cause) != 0)
    result_.too_large = result_.calls.back().test.bytes;
  return std::erase_if(result_.findings, is_excused) != 0;
}

void CaseRunner::end_process() {
  if (!session_) return;
  const std::string unflushed = session_->device().take_output();
  result_.lines_reached.merge(session_->lines_reached());
  Session::Ending ending = session_->finish();
  session_.reset();
  for (Finding& finding : ending.findings) {
    if (finding.kind == Kind::kLeak && finding.sites.empty()) continue;  // it is the harness's
    if (finding.cause == Cause::kNone) finding.call = result_.calls.size() - 1;
    if (run().purpose == Run::kTrial)
      sim::note_order(finding, run().schedule, run().schedule_seed, answer_.lab.severities);
    merge_into(result_.findings, finding);
  }
  if (result_.output.empty()) result_.output = ending.outcome.output + unflushed;
}

RunResult CaseRunner::finish() {
  end_process();
  if (result_.wrong && run().purpose == Run::kTrial)
    sim::note_order(result_.wrong->finding, run().schedule, run().schedule_seed, {});
  return std::move(result_);
}

RunResult execute(const Answer& answer, const Run& run) {
  CaseRunner runner(answer, run);
  std::set<CaseGroup> failed;
  for (const Case& test : run.cases) {
    if (!failed.empty() && failed.contains(group_of(answer.problem, test))) continue;
    const CallResult& call = runner.call(test);
    if (call.verdict == CallResult::kStopped || (call.failed() && run.purpose != Run::kRequired))
      failed.insert(group_of(answer.problem, test));
  }
  return runner.finish();
}

}  // namespace warplab
