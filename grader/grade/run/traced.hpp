// Runs a lab's answer or a whole program once under the checkers, and keeps all that it takes to
// explain the run.
#pragma once

#include "grade/run/plan.hpp"
#include "grade/run/program.hpp"
#include "simulator/trace/trace.hpp"

namespace warplab {

constexpr uint64_t kPictureSeed = 1;  // fixed, so that the same code gives the same picture

using SourceTexts = std::map<std::string, std::string>;  // by the name that findings use

// The cost of one version of the code.
struct CountedCode {
  std::string name;
  SourceTexts sources = {};
  std::vector<sim::LaunchCost> launches = {};  // none if it did not get through the run
  double modelled_seconds = 0;
  std::map<SourceLine, std::string> ptx = {};
};

struct TracedRun {
  std::string subject;        // "02-tree-reduction", or a program's file
  std::string circumstances;  // "n = 769, small integers"
  SourceTexts sources = {};
  std::vector<Finding> findings = {};
  int exit_code = 0;
  sim::Trace trace = {};
  std::string counted_at = {};  // the card and the size
  std::vector<CountedCode> counted = {};

  bool was_built() const { return findings.empty() || findings.front().kind != Kind::kBuild; }
};

struct TraceOptions {
  int warp_size = 32;
  const sim::CardProfile* profile = nullptr;  // with one, the cost is worked out too
  std::optional<uint64_t> launch = {};        // to record besides the usual ones
  std::optional<uint64_t> block = {};
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t seed = kPictureSeed;  // of the inputs, and of a random schedule
};

// What a grade of the same answer found.
struct KnownFaults {
  std::vector<Finding> findings = {};
  std::optional<Run> failing_run = {};  // shows the first of them
  bool was_asked_for = false;           // then that run is drawn, whatever it shows
};

// The smallest checked case in which the code launches a few blocks.
Case usual_case(const Answer& answer, const Plan& plan, int warp_size);

// Without a `size`, it takes the smallest of the lab's own at which the code launches a few blocks.
// If that does not show the first of the known faults, it replays the run that does.
TracedRun trace_lab(Builder& builder, const Lab& lab, const std::string& kernel,
                    std::optional<int> size, const TraceOptions& options,
                    const KnownFaults& known = {});

// `options` takes the place of the request's warp size and profile.
TracedRun trace_program(Builder& builder, ProgramRun request, const TraceOptions& options);

}  // namespace warplab
