#include "run/timed_code.hpp"

#include <algorithm>
#include <set>

namespace warplab {
namespace {

constexpr int kOddExtra = 4099;

std::set<SourceLine> lines_run(const sim::Cost& cost) {
  std::set<SourceLine> lines;
  for (const sim::LaunchCost& launch : cost.launches) {
    for (const auto& [line, counters] : launch.lines) lines.insert(line);
  }
  return lines;
}

Case telling_case(const Lab& lab, uint64_t size) {
  Case test = full_size_cases(lab, kModelledWarpSize).back();
  test.n = static_cast<int>(std::min<uint64_t>(size, lab.full_size / 4 + kOddExtra));
  return test;
}

std::vector<Case> growing_cases(const Lab& lab) {
  std::vector<Case> cases;
  for (const int divisor : {64, 8, 1}) {
    for (Case test : full_size_cases(lab, kModelledWarpSize)) {
      test.n = std::min(lab.full_size, lab.full_size / divisor + kOddExtra);
      cases.push_back(test);
    }
  }
  return cases;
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

std::optional<Finding> check_case(LabSession& session, const Case& test, uint64_t seed) {
  std::optional<Finding> wrong = session.is_alive()
                                     ? session.call_and_judge(test, seed, 4 * kFullSizeInstructions)
                                     : std::nullopt;
  if (std::optional<Finding> fault = fault_in(session)) return fault;
  if (wrong) wrong->where += ", in the optimised build";
  return wrong;
}

}  // namespace

std::optional<Finding> check_timed_code(const Lab& lab, const SimulatorBuild& build,
                                        const Reference& reference, const TimedCodeCheck& check) {
  // Counting by line takes most of the time, so it is done only where the lines matter.
  SessionSetup setup = measuring(check.profile, sim::Sampling::kWhole);
  LabSession counted(build, reference, setup);
  Case largest = full_size_case(lab, kModelledWarpSize);
  largest.n = *std::max_element(lab.sizes.begin(), lab.sizes.end());
  if (std::optional<Finding> fault = check_case(counted, largest, check.seed)) return fault;

  const std::set<SourceLine> wanted = lines_run(check.timed);
  const auto is_covered = [&] {
    const std::set<SourceLine> seen = lines_run(counted.device().cost());
    return std::includes(seen.begin(), seen.end(), wanted.begin(), wanted.end());
  };
  for (const Case& test : growing_cases(lab)) {
    if (check.reach != Reach::kEveryLine || is_covered()) break;
    if (std::optional<Finding> fault = check_case(counted, test, check.seed)) return fault;
  }

  std::vector<Case> cases =
      check.reach == Reach::kFullSize ? growing_cases(lab) : std::vector<Case>();
  if (check.telling_size != 0) cases.insert(cases.begin(), telling_case(lab, check.telling_size));
  if (cases.empty()) return std::nullopt;
  setup.device.profile = nullptr;
  LabSession uncounted(build, reference, setup);
  for (const Case& test : cases) {
    if (std::optional<Finding> fault = check_case(uncounted, test, check.seed)) return fault;
  }
  return std::nullopt;
}

}  // namespace warplab
