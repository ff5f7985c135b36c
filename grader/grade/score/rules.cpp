#include "grade/score/rules.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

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
    default:
      return fmt::format("at full size, {} is {}", name_of(counter), value);
  }
}

std::optional<Finding> check_rule(const Rule& rule, const Counts& counts) {
  const auto found = counts.of.find(rule.counter);
  if (found == counts.of.end()) return std::nullopt;
  const Count& count = found->second;
  const double value = static_cast<double>(count.value) / (rule.per.empty() ? 1 : counts.units);
  std::string bound;
  if (rule.at_least && value < rule.at_least->at(counts.warp_size)) {
    bound = fmt::format("asks for at least {}", rule.at_least->at(counts.warp_size));
  } else if (rule.at_most && value > rule.at_most->at(counts.warp_size)) {
    const double most = rule.at_most->at(counts.warp_size);
    bound = most == 0 ? "allows none" : fmt::format("allows at most {}", most);
  } else {
    return std::nullopt;
  }
  const std::string share =
      rule.per.empty() ? "" : fmt::format(", or {:.3g} for each {}", value, rule.per);
  const std::optional<SourceLine> host_site = count.host_site ? count.host_site() : std::nullopt;
  return Finding{
      .kind = Kind::kRule,
      .message = fmt::format("{}{}, but this lab {}", observation(rule.counter, count.value), share,
                             bound),
      .sites = host_site ? std::vector{*host_site} : count.sites,
      .explanation = rule.reason,
      .where = fmt::format("rule {}, warp width {}", name_of(rule.counter), counts.warp_size),
      .facts = {{"counter", std::string(name_of(rule.counter))}}};
}

}  // namespace

std::vector<Finding> check_rules(const Lab& lab, std::span<const Counts> all_counts) {
  std::vector<Finding> findings;
  for (const Rule& rule : lab.rules) {
    for (const Counts& counts : all_counts) {
      const std::optional<Finding> broken = check_rule(rule, counts);
      if (!broken) continue;
      findings.push_back(*broken);
      break;
    }
  }
  return findings;
}

}  // namespace warplab
