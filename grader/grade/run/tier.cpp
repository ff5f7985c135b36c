#include "grade/run/tier.hpp"

#include <algorithm>

namespace warplab {
namespace {

// Each session keeps to one core, so that even a racy answer gets the same grade on every run.
SessionSetup setup_for(Tier tier, int warp_size, const TierOptions& options) {
  SessionSetup setup{.warp_size = warp_size, .device = {.limits = kLargeLimits}};
  if (tier == Tier::kChecked) {
    setup.device = {.counts_usage = true, .limits = kCheckedLimits};
    // On a whole card, all the blocks of a small case would be resident at once, which would hide a
    // block that waits for one that has not started.
    setup.has_one_multiprocessor = options.is_strict_between_blocks;
  } else {
    setup.device.checks = tier == Tier::kSweep ? sim::Checks::kNone : sim::Checks::kSample;
  }
  if (tier == Tier::kTimed) setup.code = Code::kOptimised;
  return setup;
}

// What a case did, as far as that bears on running it under another schedule.
struct CaseRecord {
  Case test;
  uint64_t instructions = 0;
  uint64_t contested_blocks = 0;  // of kernels that poll, or use what an atomic returns
};

// Runs cases in order in the answer's process, and replaces that when its resources run low.
class CaseRunner {
 public:
  CaseRunner(const Problem& problem, const SimulatorBuild& build, SessionSetup setup,
             const TierOptions& options)
      : problem_(problem), build_(build), setup_(std::move(setup)), options_(options) {
    setup_.device.on_progress = [this](const sim::Progress&) { stop_if_asked(); };
    run_.counts.warp_size = setup_.warp_size;
    run_.schedule = setup_.device.schedule;
  }

  TierRun run_all(const std::vector<Case>& cases) {
    for (const Case& test : cases) call(test);
    return finish();
  }

  const std::vector<CaseRecord>& records() const { return records_; }

  CaseRunner& with_budgets_from(const std::vector<CaseRecord>& in_lockstep) {
    for (const CaseRecord& record : in_lockstep)
      budgets_[record.test.ordinal] = instructions_for_other_order(record.instructions);
    return *this;
  }

  // The last case runs whatever the limit on threads.
  TierRun run_until_failure(const std::vector<Case>& cases, uint64_t most_threads) {
    for (const Case& test : cases) {
      if (threads_ > most_threads && &test != &cases.back()) {
        ++run_.left_out;
      } else if (!call(test) || session_->device().findings().errors() != 0) {
        run_.failed = test;
        break;
      }
    }
    return finish();
  }

 private:
  void stop_if_asked() const {
    if (options_.stop.stop_requested()) throw Cancelled{};
  }

  // Returns whether the result is right.
  bool call(const Case& test) {
    stop_if_asked();
    if (options_.on_case) options_.on_case(test);
    if (session_ && session_->is_alive() && session_->is_low_on_resources()) close();
    if (!session_) session_ = std::make_unique<LabSession>(build_, setup_);
    ++run_.cases;
    if (!session_->is_alive()) return false;

    const size_t earlier_launches = session_->device().launches().size();
    const uint64_t earlier_instructions = session_->device().instructions_so_far();
    data_.prepare(test, options_.cases.seed);
    const auto budget = budgets_.find(test.ordinal);
    std::optional<WrongResult> wrong = session_->call_and_judge(
        data_, budget != budgets_.end() ? budget->second
                                        : instructions_for(problem_, test, options_.grid_threads));
    CaseRecord& record = records_.emplace_back(
        CaseRecord{test, session_->device().instructions_so_far() - earlier_instructions});
    for (const sim::LaunchShape& launch :
         std::span(session_->device().launches()).subspan(earlier_launches)) {
      threads_ += launch.blocks * launch.block_size;
      if (launch.depends_on_order || launch.blocks_may_wait)
        record.contested_blocks += launch.blocks;
    }
    if (setup_.device.counts_usage) count(test);
    if (!run_.faulty && has_found_error()) run_.faulty = test;

    if (wrong && (!run_.failed || test.bytes < run_.failed->bytes)) {
      run_.failed = test;
      run_.wrong = wrong;
    }
    if (wrong || !session_->is_alive()) return false;
    ++run_.passed;
    if (!run_.largest || test.bytes > run_.largest->bytes) run_.largest = test;
    return true;
  }

  bool has_found_error() const {
    const sim::Findings& found = session_->device().findings();
    if (!options_.is_strict_between_blocks) return found.errors() != 0;
    std::vector<Finding> findings = found.collect();
    std::ranges::for_each(findings, make_strict_between_blocks);
    return has_errors(findings);
  }

  void count(const Case& test) {
    sim::Device& device = session_->device();
    const auto note = [&](Counter counter, const sim::Peak& peak) {
      Count& count = run_.counts.of[counter];
      if (peak.value <= count.value) return;
      count = {peak.value};
      if (peak.site != sim::kNowhere) count.sites = device.findings().lines_of(peak.site);
    };
    const sim::Usage usage = device.take_usage();
    note(Counter::kAtomics, usage.atomics);
    note(Counter::kGlobalAtomicsPerBlock, usage.global_atomics_per_block);
    note(Counter::kShuffles, usage.shuffles);
    note(Counter::kBlockBarriersPerThread, usage.block_barriers_per_thread);
    note(Counter::kLoadsPerThread, usage.loads_per_thread);
    note(Counter::kWarpStepsPerBlock, usage.warp_steps_per_block);
    note(Counter::kBytesToHost, usage.bytes_to_host);
    run_.counts.units = std::max(run_.counts.units, problem_.least_work(test).units);
  }

  void close() {
    const std::string unflushed = session_->device().take_output();
    Session::Ending ending = session_->finish();
    for (Finding& finding : ending.findings) {
      if (options_.is_strict_between_blocks) make_strict_between_blocks(finding);
      merge_into(run_.findings, finding);
    }
    if (run_.output.empty()) run_.output = ending.outcome.output + unflushed;
    session_.reset();
  }

  TierRun finish() {
    if (session_) close();
    return std::move(run_);
  }

  const Problem& problem_;
  const SimulatorBuild& build_;
  SessionSetup setup_;
  const TierOptions& options_;
  CaseData data_{problem_};
  std::unique_ptr<LabSession> session_;
  uint64_t threads_ = 0;
  std::map<uint64_t, uint64_t> budgets_;  // of instructions, by a case's ordinal
  std::vector<CaseRecord> records_;
  TierRun run_;
};

// A failure that came after a larger case may show at a smaller size too, or may need that earlier
// call. So the cases up to it run again, rising, in a fresh process and under the checkers.
void shrink_failure(TierRun& run, const Case& failed, std::vector<Case> cases, CaseRunner fresh,
                    uint64_t most_threads) {
  std::erase_if(cases, [&](const Case& test) { return test.bytes >= failed.bytes; });
  std::ranges::stable_sort(cases, {}, &Case::bytes);
  cases.push_back(failed);
  TierRun again = fresh.run_until_failure(cases, most_threads);
  if (again.failed) {
    run.failed = again.failed;
    run.faulty = again.faulty;
    run.wrong = again.wrong;
    run.findings = again.findings;
  } else if (run.wrong) {
    run.wrong->finding.explanation =
        "This case is right after smaller ones, and wrong after a larger one. So an earlier call "
        "has left something behind: look at static and __device__ variables, and at memory that "
        "is kept from call to call.";
    run.wrong->finding.see = {};
    run.wrong->suggestion.clear();
  }
}

// Other schedules run a lane at a time, so only some cases fit. Each number of blocks gets its
// largest case, before any gets a second.
std::vector<Case> choose_for_other_orders(std::vector<CaseRecord> cases) {
  constexpr uint64_t kInstructionsInAll = 250'000;
  constexpr uint64_t kMostInOneCase = 2'000'000;
  std::erase_if(cases, [](const CaseRecord& any) {
    return any.contested_blocks == 0 || any.instructions > kMostInOneCase;
  });
  std::ranges::stable_sort(cases, std::greater{},
                           [](const CaseRecord& any) { return any.test.bytes; });
  std::map<uint64_t, int> taken;
  std::multimap<std::tuple<int, bool, uint64_t>, const CaseRecord*> by_worth;
  for (const CaseRecord& any : cases) {
    const uint64_t blocks = any.contested_blocks;
    by_worth.emplace(std::tuple(taken[blocks]++, blocks == 1, blocks), &any);
  }
  std::vector<Case> chosen;
  uint64_t instructions = 0;
  for (const auto& [worth, any] : by_worth) {
    if (instructions >= kInstructionsInAll) break;
    instructions += any->instructions;
    chosen.push_back(any->test);
  }
  std::ranges::stable_sort(chosen, {}, &Case::bytes);
  return chosen;
}

// Drops timeouts, since a right answer may need more than the budget taken from its lockstep run.
// Returns whether a wrong result or an error remains.
bool drop_timeouts(TierRun& run) {
  std::erase_if(run.findings, [](const Finding& any) { return any.kind == Kind::kTimeout; });
  return run.wrong || has_errors(run.findings);
}

// The checked cases run in lockstep first, whatever schedule was asked for: how often a loop
// retries depends on the schedule, and the rules must not.
class CheckedTier {
 public:
  CheckedTier(const Problem& problem, const SimulatorBuild& build, SessionSetup setup,
              const TierOptions& options)
      : problem_(problem), build_(build), setup_(std::move(setup)), options_(options) {}

  TierRun run(const std::vector<Case>& cases) {
    CaseRunner in_lockstep = runner(sim::Schedule::kLockstep, options_.cases.seed);
    TierRun run = in_lockstep.run_all(cases);
    records_ = in_lockstep.records();
    if (options_.cases.schedule != sim::Schedule::kLockstep &&
        !has_kind(run.findings, Kind::kTimeout)) {
      const Counts counts = run.counts;
      run = run_as_asked(cases);
      run.counts = counts;
    }
    if (run.passed == run.cases && !has_errors(run.findings))
      try_other_orders(
          run, options_.is_strict_between_blocks ? cases : choose_for_other_orders(records_));
    return run;
  }

 private:
  CaseRunner runner(sim::Schedule schedule, uint64_t seed) const {
    SessionSetup setup = setup_;
    setup.device.schedule = schedule;
    setup.device.seed = seed;
    return {problem_, build_, setup, options_};
  }

  TierRun run_as_asked(const std::vector<Case>& cases) const {
    const auto [seed, schedule] = options_.cases;
    TierRun run = runner(schedule, seed).with_budgets_from(records_).run_all(cases);
    if (!has_kind(run.findings, Kind::kTimeout) || drop_timeouts(run)) return run;
    return runner(schedule, seed).run_all(cases);
  }

  // Who wins a lock or a ticket is the schedule's choice, and a fault may lie on only one path.
  void try_other_orders(TierRun& run, const std::vector<Case>& cases) const {
    for (const sim::Schedule schedule : {sim::Schedule::kReverse, sim::Schedule::kRandom}) {
      std::optional<TierRun> other = find_fault(schedule, cases);
      if (!other) continue;
      for (Finding& finding : other->findings) sim::note_order(finding, schedule, kOtherOrderSeed);
      if (other->wrong) sim::note_order(other->wrong->finding, schedule, kOtherOrderSeed);
      run.passed -= other->cases - other->passed;
      run.failed = other->failed;
      run.faulty = other->faulty;
      run.schedule = schedule;
      run.wrong = other->wrong;
      run.findings = other->findings;
      return;
    }
  }

  // After a failure that proves nothing, the remaining cases run in a fresh process.
  std::optional<TierRun> find_fault(sim::Schedule schedule, std::vector<Case> cases) const {
    while (!cases.empty()) {
      TierRun run = runner(schedule, kOtherOrderSeed)
                        .with_budgets_from(records_)
                        .run_until_failure(cases, UINT64_MAX);
      // Much published code, CUB's scan for one, counts on blocks starting in rising order.
      std::erase_if(run.findings, [&](const Finding& any) {
        return any.cause == Cause::kWaitForUnstartedBlock && !options_.is_strict_between_blocks;
      });
      if (drop_timeouts(run)) return run;
      cases.erase(cases.begin(), cases.begin() + run.cases);
    }
    return std::nullopt;
  }

  const Problem& problem_;
  const SimulatorBuild& build_;
  SessionSetup setup_;
  const TierOptions& options_;
  std::vector<CaseRecord> records_;
};

}  // namespace

void make_strict_between_blocks(Finding& finding) {
  if (finding.cause == Cause::kFlagWithoutFence && finding.kind == Kind::kGlobalRace)
    finding.severity = Severity::kError;
}

uint64_t instructions_for(const Problem& problem, const Case& test, uint64_t grid_threads) {
  constexpr double kBase = 20e6;
  constexpr double kMost = 2.4e9;
  const bool grid_may_be_fixed = grid_threads <= (uint64_t{1} << 24);
  const double for_grid = grid_may_be_fixed ? 20.0 * static_cast<double>(grid_threads) : 0;
  return static_cast<uint64_t>(
      std::min(kMost, kBase + 200 * problem.least_work(test).units + for_grid));
}

TierRun run_tier(const Problem& problem, const SimulatorBuild& build, Tier tier, int warp_size,
                 const TierOptions& options) {
  const std::vector<Case> cases = problem.cases(tier, warp_size);
  const uint64_t most_threads = tier == Tier::kSweep ? options.sweep_threads : UINT64_MAX;
  SessionSetup setup = setup_for(tier, warp_size, options);
  try {
    if (tier == Tier::kChecked) return CheckedTier(problem, build, setup, options).run(cases);

    TierRun run = CaseRunner(problem, build, setup, options).run_until_failure(cases, most_threads);
    if (tier == Tier::kTimed && has_kind(run.findings, Kind::kSharedRace)) {
      // An optimiser may read shared memory ahead of a guard, so the code as written decides.
      setup.code = Code::kAsWritten;
      run = CaseRunner(problem, build, setup, options).run_until_failure(cases, most_threads);
    }
    if (tier >= Tier::kLadder && !run.wrong && has_kind(run.findings, Kind::kTimeout)) {
      --run.cases;
    } else if (tier != Tier::kTimed && run.failed &&
               (tier == Tier::kSweep || (run.largest && run.largest->bytes > run.failed->bytes))) {
      setup.device.checks = sim::Checks::kSample;
      shrink_failure(run, Case(*run.failed), cases, CaseRunner(problem, build, setup, options),
                     most_threads);
    }
    return run;
  } catch (const LoadFailure& failure) {
    return {.cases = static_cast<int>(cases.size()), .findings = {failure.finding}};
  }
}

}  // namespace warplab
