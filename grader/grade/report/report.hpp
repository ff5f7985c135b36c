// The outcome of grading labs or of running a program, which the other files here write out.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "simulator/cost/cost.hpp"

namespace warplab {

enum class SpeedSource : uint8_t { kNone, kModelled, kMeasured };

constexpr std::string_view name_of(SpeedSource source) {
  return source == SpeedSource::kMeasured   ? "measured"
         : source == SpeedSource::kModelled ? "modelled"
                                            : "none";
}

struct Speed {
  SpeedSource source = SpeedSource::kNone;
  std::string card;
  double seconds = 0;
  double baseline_seconds = 0;
  double floor_seconds = 0;  // to move the lab's bytes as fast as the card copies
  double spread = 0;         // of measured times: see Timing
  double speedup = 0;
  double target = 0;  // the lab's, or less where this card's memory cannot allow that
  std::optional<sim::Bottleneck> limit;  // from the model, even if the time is measured
  std::string extrapolated_from = {};    // a smaller case, if the timed one is too slow to simulate
};

// One of the three parts of a lab's points.
struct Part {
  int score = 0;
  int max_score = 0;
};

// The points for results are shared equally among a few of these.
struct CaseGroupResult {
  enum State : uint8_t { kNotRun, kRight, kWrong };

  std::string name;  // "ragged sizes"
  State state = kNotRun;
};

constexpr std::string_view name_of(CaseGroupResult::State state) {
  return state == CaseGroupResult::kRight   ? "right"
         : state == CaseGroupResult::kWrong ? "wrong"
                                            : "not run";
}

struct LabReport {
  std::string id;
  std::string title;
  std::string file;    // the kernel.cu that was graded
  std::string source;  // its text
  Part results;
  Part synchronisation;
  Part speed_points;
  int cases_passed = 0;
  int cases = 0;
  int cases_left_out = 0;    // since they would take too long to simulate
  std::string largest_case;  // that passed: "n = 1025, small integers"
  bool provisional = false;  // the large cases were not asked for
  Speed speed;
  std::vector<Finding> findings;
  std::string output;  // what the student's code printed
  std::vector<CaseGroupResult> groups = {};
  std::vector<int> unreached_lines = {};  // of device code, in a whole grade of a right answer

  // Guesses that the file is still the skeleton. This chooses advice, and never affects points.
  bool looks_like_skeleton() const {
    return cases_passed == 0 && findings.size() == 1 && findings[0].kind == Kind::kWrongResult &&
           source.find("TODO") != std::string::npos;
  }
  int score() const { return results.score + synchronisation.score + speed_points.score; }
  int max_score() const {
    return results.max_score + synchronisation.max_score + speed_points.max_score;
  }
  bool has_full_marks() const { return score() == max_score(); }
  bool all_cases_passed() const { return cases != 0 && cases_passed == cases; }
};

struct Report {
  uint64_t seed = 0;
  std::string compiler;              // of the simulator's builds
  std::string course_compiler = {};  // as course.toml names it, if it does
  bool has_other_compiler = false;   // than the course's
  std::string gpu;                   // empty without one
  std::vector<LabReport> labs;

  bool is_provisional() const {
    return has_other_compiler || std::ranges::any_of(labs, &LabReport::provisional);
  }
  int score() const {
    int sum = 0;
    for (const LabReport& lab : labs) sum += lab.score();
    return sum;
  }
  int max_score() const {
    int sum = 0;
    for (const LabReport& lab : labs) sum += lab.max_score();
    return sum;
  }
  bool has_full_marks() const { return score() == max_score(); }
};

struct RunReport {
  int exit_code = 1;  // the program's; 128 plus the signal if one ended it
  std::vector<Finding> findings;
  std::vector<sim::LaunchCost> launches;
  std::string output;  // the program's, unless it already went to the terminal

  bool is_clean() const { return exit_code == 0 && !has_errors(findings); }
};

}  // namespace warplab
