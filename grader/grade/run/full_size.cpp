#include "grade/run/full_size.hpp"

#include <algorithm>

#include "grade/advice/advice.hpp"

namespace warplab {
namespace {

constexpr uint64_t kSurveyInstructions = 50'000'000;

// A sample leaves later launches the wrong data, so only a fault that ends the call is reported.
FullSizeRun run_sample(const CaseData& data, const SimulatorBuild& build,
                       const sim::CardProfile& profile, sim::Sampling sampling,
                       uint64_t instructions) {
  try {
    LabSession session(
        build, {.warp_size = kModelledWarpSize,
                .code = Code::kNone,
                .measures = true,
                .device = {.profile = &profile, .sampling = sampling, .limits = kLargeLimits}});
    session.call(data, instructions);
    if (!session.is_alive()) return {session.finish().findings};
    return {.cost = session.device().cost()};
  } catch (const LoadFailure& failure) {
    return {{failure.finding}};
  }
}

// Sums a counter over all launches, and cites the source line that adds most to it.
Count total_of(const sim::Cost& cost, const std::string& counter) {
  Count count;
  uint64_t most = 0;
  for (const sim::LaunchCost& launch : cost.launches) {
    count.value += launch.counters.at(counter);
    for (const auto& [line, counters] : launch.lines) {
      if (line.line == 0 || counters.at(counter) <= most) continue;
      most = counters.at(counter);
      count.sites = {line};
    }
  }
  return count;
}

}  // namespace

FullSizeRun survey_launches(const Problem& problem, const SimulatorBuild& build,
                            const Case& timed) {
  CaseData data(problem);
  data.prepare_for_estimate(timed);
  try {
    LabSession session(
        build, {.warp_size = timed.warp_size,
                .device = {.skips_kernels = true, .counts_usage = true, .limits = kLargeLimits}});
    session.call(data, kSurveyInstructions);
    if (!session.is_alive()) return {session.finish().findings};

    sim::Device& device = session.device();
    FullSizeRun run{.findings = advice::with_advice(device.findings().collect()),
                    .counts = {timed.warp_size, problem.least_work(timed).units}};
    std::map<Counter, Count>& counts = run.counts.of;
    counts = {{Counter::kBytesToHost, {device.take_usage().bytes_to_host.value}},
              {Counter::kLaunches, {device.launches().size()}},
              {Counter::kMainLaunchBlocks, {}},
              {Counter::kMainLaunchBlockSize, {}}};
    const auto threads = [](const sim::LaunchShape& launch) {
      return launch.blocks * launch.block_size;
    };
    if (!device.launches().empty()) {
      const sim::LaunchShape main = std::ranges::max(device.launches(), {}, threads);
      const auto site = [locate = device.setup().locate, main] {
        return locate.line_of(main.call);
      };
      run.grid_threads = threads(main);
      counts[Counter::kMainLaunchBlocks] = {main.blocks, {}, site};
      counts[Counter::kMainLaunchBlockSize] = {main.block_size, {}, site};
    }
    return run;
  } catch (const LoadFailure& failure) {
    return {{failure.finding}};
  }
}

// A sample can miss the busy blocks, or those that others wait for. If it has moved less data than
// any answer must, or has not got through, a larger one takes its place.
FullSizeRun model_full_size(const Problem& problem, const SimulatorBuild& build,
                            const sim::CardProfile& profile, uint64_t instructions) {
  const Case timed = problem.timed_case(kModelledWarpSize);
  const problem::Work work = problem.least_work(timed);
  FullSizeRun run;
  for (const auto& [sampling, least_share] : {std::pair{sim::Sampling::kQuick, 0.9},
                                              {sim::Sampling::kThorough, 0.2},
                                              {sim::Sampling::kWhole, 0.0}}) {
    CaseData data(problem);
    data.prepare_for_estimate(timed);
    run = run_sample(data, build, profile, sampling, instructions);
    if (has_kind(run.findings, Kind::kTimeout)) break;
    if (run.findings.empty() && run.cost.bytes_moved >= least_share * work.bytes) break;
  }
  if (!run.findings.empty()) return run;

  run.counts = {kModelledWarpSize, work.units};
  for (const Counter counter : kModelCounters)
    run.counts.of[counter] = total_of(run.cost, std::string(name_of(counter)));
  return run;
}

}  // namespace warplab
