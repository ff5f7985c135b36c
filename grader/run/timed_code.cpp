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

std::vector<Case> first_cases(const Lab& lab, uint64_t telling_size) {
  const std::vector<Case> kinds = full_size_cases(lab, kModelledWarpSize);
  std::vector<Case> cases = {kinds.front()};
  cases.back().n = *std::max_element(lab.sizes.begin(), lab.sizes.end());
  if (telling_size != 0) {
    cases.push_back(kinds.back());
    cases.back().n =
        static_cast<int>(std::min<uint64_t>(telling_size, lab.full_size / 4 + kRaggedEnd));
  }
  return cases;
}

std::vector<Case> growing_cases(const Lab& lab) {
  std::vector<Case> cases;
  for (const int divisor : {64, 8, 1}) {
    for (Case test : full_size_cases(lab, kModelledWarpSize)) {
      test.n = std::min(lab.full_size, lab.full_size / divisor + kRaggedEnd);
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
  LabSession session(build, reference, measuring(check.profile, sim::Sampling::kWhole));
  for (const Case& test : first_cases(lab, check.telling_size)) {
    if (std::optional<Finding> fault = check_case(session, test, check.seed)) return fault;
  }

  const std::set<SourceLine> wanted = lines_run(check.timed);
  for (const Case& test : growing_cases(lab)) {
    const std::set<SourceLine> seen = lines_run(session.device().cost());
    const bool covered = std::includes(seen.begin(), seen.end(), wanted.begin(), wanted.end());
    if (check.reach == Reach::kOneCase || (check.reach == Reach::kEveryLine && covered)) break;
    if (std::optional<Finding> fault = check_case(session, test, check.seed)) return fault;
  }
  return std::nullopt;
}

}  // namespace warplab
