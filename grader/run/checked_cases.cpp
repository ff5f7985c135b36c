#include "run/checked_cases.hpp"

#include <algorithm>

namespace warplab {
namespace {

constexpr uint64_t kLargestCheckedSize = 2'399'999;

// Far more than any honest answer takes, a serial one or one with a large fixed grid included.
uint64_t instructions_for(const Case& test, const Shapes& shapes, const Lab& lab) {
  constexpr uint64_t kBase = 20'000'000;
  constexpr uint64_t kMost = 400'000'000;
  const uint64_t threads = shapes.main_blocks * shapes.main_block_size;
  const bool grid_may_be_fixed = lab.student_launches && threads <= (uint64_t{1} << 24);
  return std::min(kMost, kBase + uint64_t{200} * test.n + (grid_may_be_fixed ? 20 * threads : 0));
}

// A larger telling size is left to the optimised code, but a grid of a fixed size may still loop
// within what the checkers can afford.
std::optional<Case> telling_case(const Lab& lab, const Shapes& shapes, const Case& largest) {
  const uint64_t n = std::min(shapes.telling_size, kLargestCheckedSize);
  const bool tells =
      n == shapes.telling_size || n > 2 * shapes.main_blocks * shapes.main_block_size;
  if (!tells || n <= static_cast<uint64_t>(largest.n)) return std::nullopt;
  return Case{static_cast<int>(n), most_telling_values(lab), largest.warp_size, false};
}

void tally(CheckedRun& run, sim::Device& device, const Shapes& shapes) {
  const auto add = [&](Counter counter, const sim::Peak& peak) {
    Tally& counted = run.counters[counter] = {peak.value, {}};
    if (peak.site != sim::kNowhere) counted.sites = device.findings().lines_of(peak.site);
  };
  const sim::Usage& usage = device.usage();
  add(Counter::kAtomics, usage.atomics);
  add(Counter::kGlobalAtomicsPerBlock, usage.global_atomics_per_block);
  add(Counter::kShuffles, usage.shuffles);
  add(Counter::kBlockBarriersPerThread, usage.block_barriers_per_thread);
  add(Counter::kLoadsPerThread, usage.loads_per_thread);
  add(Counter::kWarpStepsPerBlock, usage.warp_steps_per_block);
  add(Counter::kBytesToHost,
      shapes.bytes_to_host != 0 ? sim::Peak{shapes.bytes_to_host} : usage.bytes_to_host);
  if (!shapes.known || run.warp_size != 32) return;
  run.counters[Counter::kLaunches] = {shapes.launches, {}};
  run.counters[Counter::kMainLaunchBlocks] = {shapes.main_blocks, shapes.main_sites};
  run.counters[Counter::kMainLaunchBlockSize] = {shapes.main_block_size, shapes.main_sites};
}

}  // namespace

CheckedRun run_checked_cases(const Lab& lab, const SimulatorBuild& build,
                             const Reference& reference, int warp_size,
                             const CaseOptions& options) {
  CheckedRun run{.warp_size = warp_size};
  try {
    LabSession session(build, reference,
                       {.warp_size = warp_size,
                        .device = {.counts_usage = true,
                                   .schedule = options.schedule,
                                   .seed = options.seed,
                                   .limits = kCaseLimits}});
    const auto run_case = [&](const Case& test, const Shapes& shapes) {
      CaseResult& result = run.cases.emplace_back(CaseResult{test});
      if (!session.is_alive()) return;
      result.wrong =
          session.call_and_judge(test, options.seed, instructions_for(test, shapes, lab));
      result.passed = session.is_alive() && !result.wrong;
    };

    const Shapes shapes =
        session.is_alive() ? probe_shapes(lab, build, reference, warp_size) : Shapes{};
    for (const Case& test : plan_cases(lab, warp_size, options.seed)) run_case(test, shapes);
    // It is the dearest case by far, and can take minutes for an answer that is already wrong.
    const std::optional<Case> telling = telling_case(lab, shapes, run.cases.back().test);
    if (telling && run.all_passed()) run_case(*telling, shapes);
    tally(run, session.device(), shapes);
    if (shapes.telling_size > kLargestCheckedSize) run.unchecked_size = shapes.telling_size;
    run.full_size_findings = shapes.findings;
    const std::string unflushed = session.device().take_output();
    Session::Ending ending = session.finish();
    run.findings = std::move(ending.findings);
    run.output = ending.outcome.output + unflushed;
  } catch (const Unloadable& problem) {
    run.findings = {problem.finding};
    for (const Case& test : plan_cases(lab, warp_size, options.seed)) run.cases.push_back({test});
  }
  return run;
}

}  // namespace warplab
