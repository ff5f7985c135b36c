#include "run/timed_code.hpp"

#include <algorithm>
#include <set>

namespace warplab {
namespace {

constexpr int kRaggedEnd = 4099;

std::set<SourceLine> lines_run(const sim::Cost& cost) {
  std::set<SourceLine> lines;
  for (const sim::LaunchCost& launch : cost.launches) {
    for (const auto& [line, counters] : launch.lines) lines.insert(line);
  }
  return lines;
}

std::vector<int> growing_sizes(const Lab& lab) {
  std::vector<int> sizes = {*std::max_element(lab.sizes.begin(), lab.sizes.end())};
  for (const int divisor : {64, 16, 4}) {
    const int n = lab.full_size / divisor + kRaggedEnd;
    if (n > sizes.back() && n < lab.full_size) sizes.push_back(n);
  }
  sizes.push_back(lab.full_size);
  return sizes;
}

// An optimiser may load ahead of a guard, so only faults that end the run, or that a card would
// stop at, are taken from this code.
std::optional<Finding> fault_in(LabSession& session) {
  const bool ended = !session.is_alive();
  for (const Finding& finding :
       ended ? session.finish().findings : session.device().findings().collect()) {
    if (finding.severity == Severity::kError && (ended || finding.kind == Kind::kMisaligned))
      return finding;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Finding> check_timed_code(const Lab& lab, const SimulatorBuild& build,
                                        const Reference& reference, const sim::CardProfile& profile,
                                        uint64_t seed, const sim::Cost& timed, Reach reach) {
  const std::set<SourceLine> wanted = lines_run(timed);
  LabSession session(build, reference, measuring(profile, sim::Sampling::kWhole));
  Case test = full_size_case(lab, kModelledWarpSize);
  for (const int n : growing_sizes(lab)) {
    test.n = n;
    std::optional<Finding> wrong =
        session.is_alive() ? session.call_and_judge(test, seed, 4 * kFullSizeInstructions)
                           : std::nullopt;
    if (std::optional<Finding> fault = fault_in(session)) return fault;
    if (wrong) {
      wrong->where += ", in the optimised build";
      return wrong;
    }
    const std::set<SourceLine> seen = lines_run(session.device().cost());
    const bool covered = std::includes(seen.begin(), seen.end(), wanted.begin(), wanted.end());
    if (reach == Reach::kOneCase || (reach == Reach::kEveryLine && covered)) break;
  }
  return std::nullopt;
}

}  // namespace warplab
