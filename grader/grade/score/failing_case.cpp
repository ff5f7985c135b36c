#include "grade/score/failing_case.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warplab {

std::optional<Finding> smallest_failure(std::span<const TierRun> runs) {
  const auto size_of_failure = [](const TierRun& run) {
    return run.wrong && run.failed ? run.failed->bytes : UINT64_MAX;
  };
  const TierRun& run = *std::ranges::min_element(runs, {}, size_of_failure);
  if (!run.wrong || !run.failed) return std::nullopt;

  Finding finding = run.wrong->finding;
  finding.where += run.failed->tier == Tier::kTimed
                       ? ", in the optimised build"
                       : fmt::format(", warp width {}", run.failed->warp_size);

  // The simulator's own errors are a likelier cause than the lab's suggestion.
  std::string cause = has_errors(run.findings) ? "" : run.wrong->suggestion;
  const auto right = std::ranges::find_if(runs, [&](const TierRun& other) {
    return other.passed == other.cases && other.largest &&
           other.largest->bytes >= size_of_failure(run);
  });
  if (right != runs.end()) {
    cause = fmt::format(
        "Every case is right at warp width {0}, so the code assumes {0} lanes somewhere. Use "
        "WARP_SIZE and FULL_MASK, also for numbers that follow from them, such as a first distance "
        "of WARP_SIZE / 2.",
        right->counts.warp_size);
    finding.see = sections::kWidths;
  }
  if (!cause.empty()) finding.explanation += (finding.explanation.empty() ? "" : " ") + cause;
  return finding;
}

}  // namespace warplab
