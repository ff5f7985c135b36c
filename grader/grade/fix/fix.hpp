// Looks for a barrier or a fence that mends a race, by running the code with it.
//
// The source is built once with a marker in every slot. Any set of markers can then be turned into
// barriers in the PTX, so a trial needs no compiler. One run counts how threads pass the slots, and
// the slots that they pass least often are tried first. What passes those trials is written into
// the source, built and run again, and only then becomes a fix.
#pragma once

#include "grade/advice/advice.hpp"
#include "grade/run/run.hpp"

namespace warplab::fix {

// A search stops once its trials and builds have taken this much processor time. Instructions would
// be a poor measure, since a trial that hangs, or runs a lane at a time, takes far longer for each.
constexpr double kBudgetSeconds = 3;

struct TrialResult {
  std::vector<Finding> findings;  // with one for a wrong result, and for a run that did not end
  double host_seconds = 0;        // for a whole program, whose host code may take long
};

// One way to run the code.
struct Trial {
  int warp_size = 32;
  std::function<TrialResult(const SimulatorBuild&, sim::Passages*)> run;
};

struct Subject {
  std::string file;  // as findings name it
  std::string source;
  std::function<Built<SimulatorBuild>(const std::string& source, int warp_size)> build;
  std::vector<Trial> trials;          // the first shows the race
  std::vector<Finding> shown;         // by the trials, in the code as it is
  std::vector<Finding> unshown = {};  // its other faults, which a fix is not blamed for
  advice::Reader reader = {};
};

// Whether it is a race that a barrier or a fence might mend.
bool is_worth_trying(const Finding& finding);

// Gives `findings[race]` a fix if it finds one, and otherwise says what the trials showed. If the
// fix mends other findings too, they say so, and the race comes first.
void try_fixes(const Subject& subject, std::vector<Finding>& findings, size_t race);

}  // namespace warplab::fix
