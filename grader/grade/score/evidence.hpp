// The results of all the runs of one grade, and what follows from them. Results are only ever
// added.
#pragma once

#include <deque>

#include "grade/report/report.hpp"
#include "grade/run/run.hpp"

namespace warplab {

// A finding, and the run that showed it.
struct Sighting {
  Finding finding;
  const RunResult* result;

  const Case& test() const { return result->calls[finding.call].test; }
};

class Evidence {
 public:
  explicit Evidence(const Problem& problem) : problem_(problem) {}

  // The reference lasts as long as this object.
  const RunResult& add(RunResult result) { return results_.emplace_back(std::move(result)); }
  // For a run that only shows a known failure again, more plainly. Its findings are preferred, but
  // its cases do not count twice.
  const RunResult& add_illustration(RunResult result) {
    return illustrations_.emplace_back(std::move(result));
  }
  const std::deque<RunResult>& results() const { return results_; }

  // An optimiser may read shared memory ahead of its guard, and discard the value. So such a race
  // in the optimised build stands only until other runs have shown it to be that.
  static bool may_be_speculation(const RunResult& result, const Finding& finding) {
    return result.run.code == Code::kOptimised && finding.kind == Kind::kSharedRace;
  }
  void put_down_to_speculation(const Finding& finding) { speculations_.push_back(finding); }
  bool is_speculation(const Finding& finding) const;

  bool is_right() const;
  bool has_errors() const;

  // One for each fault that the simulator found, as the first run to show it did.
  std::vector<Sighting> faults() const;
  // The smallest case with a wrong result.
  std::optional<Sighting> wrong_result() const;

  // A case may be right on the simulator, and yet wrong on a card.
  std::vector<CaseGroupResult> groups(const Case* wrong_on_card = nullptr) const;
  bool has_a_right_group() const;

  // Fills in the numbers of cases, the groups, and what the answer printed.
  void count_cases(LabReport& report) const;

 private:
  bool counts(const RunResult& result, const Finding& finding) const;

  const Problem& problem_;
  std::deque<RunResult> results_;
  std::deque<RunResult> illustrations_;
  std::vector<Finding> speculations_;
};

}  // namespace warplab
