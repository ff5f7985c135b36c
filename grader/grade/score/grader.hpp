// Grades one answer to one lab: builds it, runs it, and scores what was seen.
#pragma once

#include "grade/report/report.hpp"
#include "grade/run/tier.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/gpu/gpu.hpp"

namespace warplab {

enum class Depth : uint8_t {
  kQuick,      // the checked tier, the sweep and the model: a provisional score
  kWhole,      // every tier, up to the first that fails
  kPastRules,  // the same, but a broken rule does not stop it
};

struct GradeOptions {
  CaseOptions cases;
  sim::CardProfile profile;
  std::optional<Gpu> gpu = {};                 // with one, the timed tier runs there as well
  SpeedSource speed = SpeedSource::kModelled;  // kMeasured needs the GPU
  Depth depth = Depth::kWhole;
  bool cites_only_own_handout = false;  // for when the student may not have the kit's other labs
  std::stop_token stop = {};            // on request, grading throws Cancelled
  std::function<void(const Lab&, const Case&)> on_case = {};  // one call at a time for each answer
  // Called with each tier's failing cases, first those in which the simulator found an error.
  std::function<void(const Case&, sim::Schedule)> on_failure = {};
};

// Safe to use from several threads. It throws Fault, but never for anything that an answer does.
class Grader {
 public:
  Grader(Builder& builder, GradeOptions options)
      : builder_(builder), options_(std::move(options)) {}

  LabReport grade_file(const Lab& lab, const fs::path& kernel_file);
  LabReport grade_text(const Lab& lab, const std::string& kernel);

  // How many answers to these labs to grade at a time: one for each core, if memory allows.
  size_t jobs_for(const std::vector<Lab>& labs, size_t cores);

 private:
  Builder& builder_;
  GradeOptions options_;
};

// A speedup means nothing if its two times are of different cards. Throws Fault.
void check_baseline_card(const Lab& lab, const sim::CardProfile& profile);

// The report on a file that is not graded at all.
LabReport refusal(const Lab& lab, const fs::path& kernel_file, const std::string& reason);

}  // namespace warplab
