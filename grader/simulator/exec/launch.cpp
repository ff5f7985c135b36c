#include "simulator/exec/launch.hpp"

#include <numeric>

#include <warplab/random.hpp>

namespace warplab::sim {

BlockOrder BlockOrder::scattered(uint64_t total, uint64_t first) {
  auto step = static_cast<uint64_t>(static_cast<double>(total) * 0.6180339887);  // golden ratio
  while (std::gcd(step, total) != 1) ++step;
  return {total, first % total, step};
}

BlockOrder BlockOrder::under(Schedule schedule, uint64_t total, uint64_t seed) {
  if (schedule == Schedule::kReverse) return {total, total - 1, total - 1};
  if (schedule == Schedule::kRandom) return scattered(total, scramble(seed));
  return {total};
}

void note_order(Finding& finding, Schedule schedule, uint64_t seed, const Severities& severities) {
  constexpr std::array kNames = {"lockstep", "forward", "reverse", "random"};
  std::string options = std::string("--schedule ") + kNames[static_cast<size_t>(schedule)];
  if (schedule == Schedule::kRandom) options += " --seed " + std::to_string(seed);
  finding.where += ", with " + options;
  finding.facts["other_order"] = options;
  if (finding.cause != Cause::kWaitForUnstartedBlock) return;
  finding.cause = Cause::kReliesOnBlockOrder;
  finding.severity = severities.of(finding.kind, finding.cause);
}

}  // namespace warplab::sim
