// A run is a value that says which cases an answer is given, and how they are simulated. A grade is
// a list of runs, whose results are merged. plan.hpp makes the runs, and case_runner.hpp runs one.
#pragma once

#include <set>
#include <stop_token>

#include "course/case_data.hpp"
#include "course/case_text.hpp"
#include "grade/run/counts.hpp"
#include "grade/run/session.hpp"

namespace warplab {

// All budgets are in warp instructions, weighted by how they run: see block_sampler.cpp. So they
// bound the time, and are still the same on every machine.
using Effort = uint64_t;

// What the largest case so far took, from which the effort of a larger one is foretold.
struct Pace {
  double units = 0;
  Effort effort = 0;

  double effort_for(const Case& test) const {
    return static_cast<double>(effort) * std::max(1.0, test.units / std::max(units, 1.0));
  }
};

struct Run {
  enum Purpose : uint8_t {
    kRequired,    // every case must end within the budget
    kAffordable,  // the cases that do not fit the budget are left out
    kTrial,       // of cases that have passed before, so one that does not end proves nothing
    kEstimate,    // runs a sample of the blocks on a repeating input, and judges nothing
    kSurvey,      // runs only the host code, and judges nothing
    kHostAlone,   // likewise, but on the real inputs
  };

  Purpose purpose = kAffordable;
  CaseSequence cases = {};
  int warp_size = 32;
  Code code = Code::kAsWritten;
  uint64_t seed = 0;  // of the listed cases' inputs
  Effort budget = 0;
  Pace pace = {};

  sim::Checks checks = sim::Checks::kByPath;
  uint64_t sample_instructions = 0;  // this and the next are as in DeviceSetup
  bool lets_blocks_overtake = false;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t schedule_seed = 0;
  bool has_one_multiprocessor = false;
  bool reuses_addresses = false;  // otherwise a pointer that is kept from an earlier call dangles
  const sim::CardProfile* card = nullptr;  // with one, the first case is timed
  bool keeps_workload = false;             // in its cost
  size_t goal = 0;                         // which of the part's timed cases that stands for
  sim::Trace* trace = nullptr;
  sim::Passages* passages = nullptr;
  std::function<void(const sim::DeviceMemory&)> on_skipped_launch = {};
  bool is_shrunk = false;  // its last call needs the ones before it to go wrong

  bool is_judged() const { return purpose < kEstimate; }
  // The same run with other cases.
  Run with(CaseSequence others) const {
    Run run = *this;
    run.cases = std::move(others);
    return run;
  }
};

struct CallResult {
  enum Verdict : uint8_t {
    kRight,
    kWrong,
    kStopped,  // by a crash, a hang or the like, which a finding explains
    kLeftOut,  // it is too slow or too large to simulate
  };

  Case test;
  Verdict verdict = kLeftOut;
  bool has_error = false;      // the simulator reported one during the call
  bool is_new_ground = false;  // it reached code that no earlier call of its process had
  Effort effort = 0;
  uint64_t contested_blocks = 0;  // of kernels that poll, or use what an atomic returns

  bool failed() const { return verdict == kWrong || verdict == kStopped; }
};

struct RunResult {
  Run run;  // its cases are in `calls`
  std::vector<CallResult> calls = {};
  std::vector<size_t> process_starts = {};  // the first call of each of the answer's processes
  std::vector<Finding> findings = {};       // of the simulator
  std::optional<WrongResult> wrong = {};    // of the smallest case that had one
  Counts peaks = {};                        // over all the calls
  Counts of_largest = {};                   // of the first timed case, or else the largest
  sim::Cost cost = {};
  std::set<SourceLine> lines_reached = {};
  std::string output = {};
  Pace pace = {};
  // The bytes of the smallest case for which the simulator had no memory.
  std::optional<uint64_t> too_large = {};

  bool is_right() const { return std::ranges::none_of(calls, &CallResult::failed); }
  // Whether the first call got to its end, and was right if that was judged.
  bool got_through() const { return !calls.empty() && calls[0].verdict == CallResult::kRight; }
};

struct Cancelled {};

// An answer that has been built, and what all of its runs for one part of the lab share.
struct Answer {
  const Lab& lab;
  const Problem& problem;
  std::array<const SimulatorBuild*, 2> builds;    // for 32 lanes, and for 64 or null
  uint64_t grid_threads = 0;                      // in its largest launch at full size
  std::stop_token stop = {};                      // on request, a run throws Cancelled
  std::function<void(const Case&)> on_case = {};  // may be called from several threads
  const Part& part = lab.parts.front();

  bool has_64_lanes() const { return builds[1] != nullptr; }
  // The same answer with other cases.
  Answer with(const Problem& other) const {
    return {lab, other, builds, grid_threads, stop, on_case, part};
  }
};

}  // namespace warplab
