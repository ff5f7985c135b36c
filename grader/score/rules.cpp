#include "score/rules.hpp"

#include <fmt/core.h>

namespace warplab {
namespace {

std::string observation(Counter counter, uint64_t value) {
  const auto of = [&](std::string_view noun) { return counted(value, noun); };
  switch (counter) {
    case Counter::kAtomics:
      return "a launch makes " + of("atomic operation");
    case Counter::kGlobalAtomicsPerBlock:
      return "a block makes " + of("atomic operation") + " on global memory";
    case Counter::kShuffles:
      return "a launch makes " + of("call") + " of shuffles or votes";
    case Counter::kBlockBarriersPerThread:
      return "a thread passes " + of("block barrier");
    case Counter::kLoadsPerThread:
      return "one thread loads " + of("value");
    case Counter::kWarpStepsPerBlock:
      return "the warps of a block take " + of("step") + " that store to shared memory";
    case Counter::kLaunches:
      return fmt::format("at full size, the number of launches is {}", value);
    case Counter::kMainLaunchBlocks:
      return "at full size, the largest launch has " + of("block");
    case Counter::kMainLaunchBlockSize:
      return "at full size, the largest launch has " + of("thread") + " in a block";
    case Counter::kBytesToHost:
      return "the call sends " + of("byte") + " to the host";
  }
  return "";
}

std::optional<Finding> check_rule(const Rule& rule, const CheckedRun& run) {
  const auto found = run.counters.find(rule.counter);
  if (found == run.counters.end()) return std::nullopt;
  const Tally& tally = found->second;
  const auto value = static_cast<int64_t>(tally.value);
  std::string bound;
  if (rule.at_least && value < rule.at_least->at(run.warp_size)) {
    bound = fmt::format("asks for at least {}", rule.at_least->at(run.warp_size));
  } else if (rule.at_most && value > rule.at_most->at(run.warp_size)) {
    const int64_t most = rule.at_most->at(run.warp_size);
    bound = most == 0 ? "allows none" : fmt::format("allows at most {}", most);
  } else {
    return std::nullopt;
  }
  return Finding{
      .kind = Kind::kRule,
      .message = fmt::format("{}, but this lab {}", observation(rule.counter, tally.value), bound),
      .sites = tally.sites,
      .explanation = rule.reason,
      .where = fmt::format("rule {}, warp width {}", name_of(rule.counter), run.warp_size)};
}

}  // namespace

std::vector<Finding> check_rules(const Lab& lab, std::span<const CheckedRun> runs) {
  std::vector<Finding> findings;
  for (const Rule& rule : lab.rules) {
    for (const CheckedRun& run : runs) {
      const std::optional<Finding> broken = check_rule(rule, run);
      if (!broken) continue;
      findings.push_back(*broken);
      break;
    }
  }
  return findings;
}

}  // namespace warplab
