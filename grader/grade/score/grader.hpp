// Grades one answer to one lab: builds it, runs it, and scores what was seen.
#pragma once

#include "grade/report/report.hpp"
#include "grade/run/run.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {

enum class Depth : uint8_t {
  kQuick,       // the checked tier, the sweep and an estimate of the speed: a provisional score
  kWhole,       // every tier and the search, up to the first wrong result
  kFirstError,  // the same, but any error ends it: enough to tell whether an answer has one
};

// What a grade does with a lab's hidden cases.
enum class HiddenUse : uint8_t {
  kNever,
  kShownIfPresent,  // for whoever has the files: their findings are given in full
  kConcealed,       // for a grade that a student will read; the files must be there
};

// Whether a grade tries fixes for a race. They never change its points.
enum class FixUse : uint8_t { kNever, kUnlessKeptForHint, kAlways };

struct CaseOptions {
  uint64_t seed = 0;
  sim::Schedule schedule = sim::Schedule::kLockstep;  // in which the checked tier runs as well
};

struct GradeOptions {
  CaseOptions cases;
  sim::CardProfile profile;
  std::optional<Gpu> gpu = {};                 // with one, the timed tier runs there as well
  SpeedSource speed = SpeedSource::kModelled;  // kMeasured needs the GPU
  Depth depth = Depth::kWhole;
  bool has_64_lanes = true;  // as in CourseSettings
  HiddenUse hidden = HiddenUse::kNever;
  bool cites_only_own_handout = false;  // for when the student may not have the kit's other labs
  std::stop_token stop = {};            // on request, grading throws Cancelled
  std::function<void(const Lab&, const Case&)> on_case = {};  // one call at a time for each answer
  std::string only_case = {};  // as --case takes it; if given, nothing else is run or scored
  // These are called once the runs have ended: with one that shows the first finding, and with each
  // case that was run.
  std::function<void(const Run&)> on_failure = {};
  std::function<void(const Case&)> on_call = {};
  FixUse fixes = FixUse::kNever;
  // Is given the report as it stands, just before fixes are tried.
  std::function<void(const LabReport&)> before_fixes = {};
};

// Safe to use from several threads. It throws Fault or LabFault, but never for anything that an
// answer does.
class Grader {
 public:
  Grader(Builder& builder, GradeOptions options)
      : builder_(builder), options_(std::move(options)) {}

  LabReport grade_file(const Lab& lab, const fs::path& kernel_file);
  LabReport grade_text(const Lab& lab, const std::string& kernel);

  // How many answers to these labs to grade at a time: one for each core, if memory allows.
  size_t jobs_for(const std::vector<Lab>& labs, size_t cores);

 private:
  // Fills in the blank report on each part.
  void grade_parts(const Lab& lab, std::vector<LabReport>& reports);

  Builder& builder_;
  GradeOptions options_;
};

// A speedup means nothing if its two times are of different cards. Throws Fault.
void check_baseline_card(const Lab& lab, const sim::CardProfile& profile);

// The report on a file that is not graded at all.
LabReport refusal(const Lab& lab, const fs::path& kernel_file, const std::string& reason);

}  // namespace warplab
