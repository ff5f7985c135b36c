#include "run/tier.hpp"

#include <algorithm>

namespace warplab {
namespace {

// Each session keeps to one core, so that even a racy answer gets the same grade on every run.
SessionSetup setup_for(Tier tier, int warp_size, const CaseOptions& options) {
  SessionSetup setup{.warp_size = warp_size, .device = {.limits = kLargeLimits}};
  if (tier == Tier::kChecked) {
    setup.device = {.counts_usage = true,
                    .schedule = options.schedule,
                    .seed = options.seed,
                    .limits = kCheckedLimits};
  } else {
    setup.device.checks = tier == Tier::kSweep ? sim::Checks::kNone : sim::Checks::kSample;
  }
  if (tier == Tier::kTimed) setup.code = Code::kOptimised;
  return setup;
}

// A case in which some kernel used what an atomic returned.
struct ContestedCase {
  Case test;
  uint64_t blocks = 0;
  uint64_t instructions = 0;
};

// Calls some cases in order. A worn process is replaced by a fresh one.
class Calls {
 public:
  Calls(const Problem& problem, const SimulatorBuild& build, SessionSetup setup,
        const TierOptions& options)
      : problem_(problem), build_(build), setup_(std::move(setup)), options_(options) {
    setup_.device.on_progress = [this](const sim::Progress&) { stop_if_asked(); };
    run_.counts.warp_size = setup_.warp_size;
  }

  TierRun run_all(const std::vector<Case>& cases) {
    for (const Case& test : cases) call(test);
    return finish();
  }

  const std::vector<ContestedCase>& contested() const { return contested_; }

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
    if (session_ && session_->is_alive() && session_->is_worn()) close();
    if (!session_) session_ = std::make_unique<LabSession>(build_, setup_);
    ++run_.cases;
    if (!session_->is_alive()) return false;

    const size_t earlier_launches = session_->device().launches().size();
    const uint64_t earlier_instructions = session_->device().instructions_so_far();
    data_.prepare(test, options_.cases.seed);
    std::optional<WrongResult> wrong =
        session_->call_and_judge(data_, instructions_for(problem_, test, options_.grid_threads));
    uint64_t contested_blocks = 0;
    for (const sim::LaunchShape& launch :
         std::span(session_->device().launches()).subspan(earlier_launches)) {
      threads_ += launch.blocks * launch.block_size;
      if (launch.depends_on_order) contested_blocks += launch.blocks;
    }
    if (contested_blocks != 0)
      contested_.push_back({test, contested_blocks,
                            session_->device().instructions_so_far() - earlier_instructions});
    if (setup_.device.counts_usage) count(test);
    if (!run_.faulty && session_->device().findings().errors() != 0) run_.faulty = test;

    if (wrong && (!run_.failed || test.bytes < run_.failed->bytes)) {
      run_.failed = test;
      run_.wrong = wrong;
    }
    if (wrong || !session_->is_alive()) return false;
    ++run_.passed;
    if (!run_.largest || test.bytes > run_.largest->bytes) run_.largest = test;
    return true;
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
    const Session::Ending ending = session_->finish();
    for (const Finding& finding : ending.findings) merge_into(run_.findings, finding);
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
  std::vector<ContestedCase> contested_;
  TierRun run_;
};

// A failure that came after a larger case may show at a smaller size too, or may need that earlier
// call. So the cases up to it run again, rising, in a fresh process and under the checkers.
void shrink_failure(TierRun& run, const Case& failed, std::vector<Case> cases, Calls fresh,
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
std::vector<Case> choose_for_other_orders(std::vector<ContestedCase> cases) {
  constexpr uint64_t kInstructionsInAll = 250'000;
  constexpr uint64_t kMostInOneCase = 2'000'000;
  std::ranges::stable_sort(cases, std::greater{},
                           [](const ContestedCase& any) { return any.test.bytes; });
  std::map<uint64_t, int> taken;
  std::multimap<std::tuple<int, bool, uint64_t>, const ContestedCase*> by_worth;
  for (const ContestedCase& any : cases) {
    if (any.instructions <= kMostInOneCase)
      by_worth.emplace(std::tuple(taken[any.blocks]++, any.blocks == 1, any.blocks), &any);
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

// Who wins a lock or a ticket is the schedule's choice, and a fault may lie on only one of the
// paths.
TierRun run_checked(const Problem& problem, const SimulatorBuild& build, SessionSetup setup,
                    const std::vector<Case>& cases, const TierOptions& options) {
  Calls calls(problem, build, setup, options);
  TierRun run = calls.run_all(cases);
  if (!options.tries_other_orders || run.passed != run.cases || has_errors(run.findings))
    return run;

  const std::vector<Case> again = choose_for_other_orders(calls.contested());
  setup.device.seed = 1;  // so that the verdict is the same for every seed of the inputs
  for (const sim::Schedule schedule : {sim::Schedule::kReverse, sim::Schedule::kRandom}) {
    setup.device.schedule = schedule;
    TierRun other = Calls(problem, build, setup, options).run_until_failure(again, UINT64_MAX);
    if (!other.failed || has_kind(other.findings, Kind::kTimeout)) continue;

    for (Finding& finding : other.findings) sim::note_order(finding, schedule, setup.device.seed);
    if (other.wrong) sim::note_order(other.wrong->finding, schedule, setup.device.seed);
    run.passed -= other.cases - other.passed;
    run.failed = other.failed;
    run.faulty = other.faulty;
    run.wrong = other.wrong;
    run.findings = other.findings;
    break;
  }
  return run;
}

}  // namespace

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
  SessionSetup setup = setup_for(tier, warp_size, options.cases);
  try {
    if (tier == Tier::kChecked) return run_checked(problem, build, setup, cases, options);

    TierRun run = Calls(problem, build, setup, options).run_until_failure(cases, most_threads);
    if (tier == Tier::kTimed && has_kind(run.findings, Kind::kSharedRace)) {
      // An optimiser may read shared memory ahead of a guard, so the code as written decides.
      setup.code = Code::kAsWritten;
      run = Calls(problem, build, setup, options).run_until_failure(cases, most_threads);
    }
    if (tier >= Tier::kLadder && !run.wrong && has_kind(run.findings, Kind::kTimeout)) {
      --run.cases;
    } else if (tier != Tier::kTimed && run.failed &&
               (tier == Tier::kSweep || (run.largest && run.largest->bytes > run.failed->bytes))) {
      setup.device.checks = sim::Checks::kSample;
      shrink_failure(run, Case(*run.failed), cases, Calls(problem, build, setup, options),
                     most_threads);
    }
    return run;
  } catch (const Unloadable& unloadable) {
    return {.cases = static_cast<int>(cases.size()), .findings = {unloadable.finding}};
  }
}

}  // namespace warplab
