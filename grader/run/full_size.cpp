#include "run/full_size.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warplab {
namespace {

constexpr double kSamplingSlack = 0.9;
constexpr uint64_t kSmallestSampledBytes =
    1 << 20;  // a sample may miss the one block that writes less

uint64_t bytes_in(const std::map<std::string, uint64_t>& traffic,
                  const std::vector<Buffer>& buffers, Role role) {
  uint64_t bytes = 0;
  for (const Buffer& buffer : buffers) {
    if (const auto found = traffic.find(buffer.name); buffer.role == role && found != traffic.end())
      bytes += found->second;
  }
  return bytes;
}

std::optional<Finding> check_traffic(const sim::Cost& cost, const std::vector<Buffer>& buffers,
                                     const Case& test) {
  uint64_t loaded = bytes_in(cost.bytes_copied_from, buffers, Role::kInput);
  uint64_t stored = bytes_in(cost.bytes_copied_to, buffers, Role::kOutput);
  for (const sim::LaunchCost& launch : cost.launches) {
    loaded += bytes_in(launch.bytes_loaded, buffers, Role::kInput);
    stored += bytes_in(launch.bytes_stored, buffers, Role::kOutput);
  }
  for (const Role role : {Role::kInput, Role::kOutput}) {
    uint64_t needed = 0;
    for (const Buffer& buffer : buffers)
      needed += buffer.role == role ? buffer.count * kElementBytes : 0;
    const uint64_t moved = role == Role::kInput ? loaded : stored;
    const double share = static_cast<double>(moved) / static_cast<double>(needed);
    if (needed < kSmallestSampledBytes || share >= kSamplingSlack) continue;
    return Finding{
        .kind = Kind::kWrongResult,
        .message = fmt::format("at full size the kernels {} only about {:.0f}% of the {}",
                               role == Role::kInput ? "read" : "write", 100 * share,
                               role == Role::kInput ? "input" : "output"),
        .explanation =
            "Does the grid stop growing while each thread still takes a fixed number of elements?",
        .where = describe(test)};
  }
  return std::nullopt;
}

bool drops_partial_results(const sim::Cost& cost, const std::vector<Buffer>& buffers) {
  for (size_t i = 0; i < cost.launches.size(); ++i) {
    const uint64_t stored = bytes_in(cost.launches[i].bytes_stored, buffers, Role::kScratch);
    const uint64_t loaded = bytes_in(cost.launches[i].bytes_loaded, buffers, Role::kScratch);
    // A launch that scans partial results in place hands on only what it adds to them.
    const uint64_t left = stored > loaded ? stored - loaded : stored;
    if (i + 1 == cost.launches.size() || left < 256) continue;
    if (bytes_in(cost.launches[i + 1].bytes_loaded, buffers, Role::kScratch) < left * 3 / 4)
      return true;
  }
  return false;
}

FullSizeRun run_sample(const Lab& lab, const SimulatorBuild& build, const Reference& reference,
                       SessionSetup setup, uint64_t instructions) {
  const Case test = full_size_case(lab, kModelledWarpSize);
  try {
    LabSession session(build, reference, std::move(setup));
    if (session.is_alive()) session.call_unjudged(test, instructions);
    FullSizeRun run{session.finish().findings, session.device().cost()};
    if (has_errors(run.findings)) return run;
    const std::vector<Buffer> buffers = reference.buffers(test);
    if (const std::optional<Finding> refusal = check_traffic(run.cost, buffers, test))
      run.findings.push_back(*refusal);
    run.drops_partial_results = drops_partial_results(run.cost, buffers);
    return run;
  } catch (const Unloadable& problem) {
    return {{problem.finding}, {}};
  }
}

bool has_kind(const FullSizeRun& run, Kind kind) {
  return std::any_of(run.findings.begin(), run.findings.end(),
                     [&](const Finding& finding) { return finding.kind == kind; });
}

}  // namespace

SessionSetup measuring(const sim::CardProfile& profile, sim::Sampling sampling) {
  return {.warp_size = kModelledWarpSize,
          .checks = false,
          .measures = true,
          .device = {.profile = &profile, .sampling = sampling, .limits = kFullSizeLimits}};
}

// A sample can mislead: it can miss the busy blocks, or those that others wait for. So no verdict
// against an answer rests on the quick one.
FullSizeRun model_full_size(const Lab& lab, const SimulatorBuild& build, const Reference& reference,
                            const sim::CardProfile& profile, uint64_t instructions) {
  FullSizeRun run =
      run_sample(lab, build, reference, measuring(profile, sim::Sampling::kQuick), instructions);
  if (has_kind(run, Kind::kWrongResult))
    run = run_sample(lab, build, reference, measuring(profile, sim::Sampling::kThorough),
                     instructions);
  if (has_kind(run, Kind::kDeadlock))
    run =
        run_sample(lab, build, reference, measuring(profile, sim::Sampling::kWhole), instructions);
  return run;
}

}  // namespace warplab
