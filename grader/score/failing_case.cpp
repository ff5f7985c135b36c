#include "score/failing_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>

#include "finding/sections.hpp"

namespace warplab {
namespace {

// Whether the cases of some kind, with at least one beyond n = 1, all pass.
template <typename IsOfKind>
bool passes_whenever(const CheckedRun& run, IsOfKind is_of_kind) {
  bool seen = false;
  for (const CaseResult& result : run.cases) {
    if (!is_of_kind(result.test)) continue;
    if (!result.passed) return false;
    seen |= result.test.n > 1;
  }
  return seen;
}

void add_pattern(Finding& finding, const Case& failed, const CheckedRun& run,
                 std::span<const CheckedRun> runs) {
  const auto right = std::find_if(runs.begin(), runs.end(), std::mem_fn(&CheckedRun::all_passed));
  const bool only_larger_fail =
      passes_whenever(run, [&](const Case& test) { return test.n < failed.n; });
  std::string pattern;
  if (right != runs.end()) {
    pattern = fmt::format(
        "Every case is right at warp width {0}, so the code assumes {0} lanes somewhere. Use "
        "WARP_SIZE and FULL_MASK, "
        "also for numbers that follow from them, such as a first distance of WARP_SIZE / 2.",
        right->warp_size);
    finding.see = sections::kWidths;
  } else if (has_errors(run.findings)) {
    return;  // they are the likelier cause
  } else if (failed.n > 4096 && only_larger_fail) {
    pattern =
        "Every smaller case is right. Here there may be more elements than the grid has threads, "
        "or more partial results than one block has. Is there a loop for the rest, and does each "
        "round hand the right value on to the next?";
  } else if (passes_whenever(run,
                             [](const Case& test) { return test.values != Values::kFunctions; })) {
    pattern =
        "Every case is right with Add. Compose does not commute, and its identity is not 0: keep "
        "the earlier value on the left, and pad with Op::identity.";
  } else if (failed.n > 256 && only_larger_fail) {
    pattern = "Every smaller case is right. Is this the first one that takes more than one block?";
  } else if (failed.n <= 256 && failed.values != Values::kReals &&
             passes_whenever(run, [](const Case& test) {
               return std::has_single_bit(static_cast<unsigned>(test.n));
             })) {
    pattern =
        "Every case in which n is a power of two is right, so the code seems to handle only those. "
        "Mind the last, partly filled block, and halving an odd count.";
    finding.see = sections::kBounds;
  }
  if (!pattern.empty()) finding.explanation += (finding.explanation.empty() ? "" : " ") + pattern;
}

}  // namespace

std::optional<Finding> smallest_failure(std::span<const CheckedRun> runs) {
  const CaseResult* smallest = nullptr;
  const CheckedRun* its_run = nullptr;
  for (const CheckedRun& run : runs) {
    for (const CaseResult& result : run.cases) {
      if (!result.wrong || (smallest != nullptr && smallest->test.n <= result.test.n)) continue;
      smallest = &result;
      its_run = &run;
    }
  }
  if (smallest == nullptr) return std::nullopt;
  Finding finding = smallest->wrong.value_or(Finding{});
  finding.where += fmt::format(", warp width {}", its_run->warp_size);
  add_pattern(finding, smallest->test, *its_run, runs);
  return finding;
}

}  // namespace warplab
