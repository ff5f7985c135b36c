// The outcome of grading labs or of running a program, which the other files here write out.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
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
  std::string timed_case = {};
  bool is_sampled = false;  // only some of the blocks were run
};

// Some points that an answer did not get, and why.
struct Loss {
  int points = 0;
  std::string reason;
};

// The points for results, for synchronisation or for speed.
struct Score {
  int score = 0;
  int max_score = 0;
  std::vector<Loss> losses = {};  // they add up to the difference
};

struct Deduction {
  Kind kind = Kind::kLeak;
  int points = 0;
};

enum class HiddenCases : uint8_t { kNone, kLeftOut, kCounted };

constexpr std::string_view name_of(HiddenCases hidden) {
  return hidden == HiddenCases::kCounted   ? "counted"
         : hidden == HiddenCases::kLeftOut ? "left out"
                                           : "none";
}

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

// The report on a lab, or on one of its parts. That on a lab with named parts is the sum of theirs.
struct LabReport {
  std::string id;
  std::string title;
  std::string file;    // the kernel.cu that was graded
  std::string source;  // its text
  Score results;
  Score synchronisation;
  Score speed_points;
  int cases_passed = 0;
  int cases = 0;
  int cases_left_out = 0;    // since they would take too long to simulate
  std::string largest_case;  // that passed: "n = 1025, small integers"
  bool provisional = false;  // the large cases were not asked for
  Speed speed;               // of several timed cases, the geometric mean
  std::vector<Finding> findings;
  std::string output;  // what the student's code printed
  std::vector<CaseGroupResult> groups = {};
  std::vector<int> unreached_lines = {};  // of device code, in a whole grade of a right answer
  std::string part = {};                  // the name, if this is the report on one
  std::string synchronisation_name = "synchronisation";
  bool has_64_lanes = true;
  bool rules_were_checked = true;  // for an answer that goes wrong, they cannot always be
  HiddenCases hidden_cases = HiddenCases::kNone;
  std::vector<Deduction> deductions = {};
  std::vector<Speed> speeds = {};     // if there are several timed cases
  std::vector<LabReport> parts = {};  // if they have names

  std::span<const LabReport> each_part() const {
    return parts.empty() ? std::span(this, 1) : std::span(parts);
  }
  std::span<const Speed> each_speed() const {
    return speeds.empty() ? std::span(&speed, 1) : std::span(speeds);
  }

  // Guesses that the file is still the skeleton. This chooses advice, and never affects points.
  bool looks_like_skeleton() const {
    return cases_passed == 0 && !findings.empty() &&
           std::ranges::count(findings, Kind::kWrongResult, &Finding::kind) ==
               std::ssize(findings) &&
           source.find("TODO") != std::string::npos;
  }
  int score() const { return results.score + synchronisation.score + speed_points.score; }
  int max_score() const {
    return results.max_score + synchronisation.max_score + speed_points.max_score;
  }
  bool has_full_marks() const { return score() == max_score(); }
  bool all_cases_passed() const { return cases != 0 && cases_passed == cases; }
  bool is_clean() const { return all_cases_passed() && !has_errors(findings); }
  int right_groups() const {
    return static_cast<int>(
        std::ranges::count(groups, CaseGroupResult::kRight, &CaseGroupResult::state));
  }
};

struct Report {
  uint64_t seed = 0;
  std::string compiler;              // of the simulator's builds
  std::string course_compiler = {};  // as course.toml names it, if it does
  bool has_other_compiler = false;   // than the course's
  std::string gpu;                   // empty without one
  std::vector<LabReport> labs;
  std::vector<std::pair<std::string, std::string>> lab_faults = {};  // each id, and what is wrong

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
  std::string output;         // the program's, unless it already went to the terminal
  uint64_t instructions = 0;  // that its warps executed

  bool is_clean() const { return exit_code == 0 && !has_errors(findings); }
};

}  // namespace warplab
