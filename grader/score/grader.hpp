// Grades one answer to one lab: builds it, runs it, and scores what was seen.
#pragma once

#include "build/builder.hpp"
#include "gpu/gpu.hpp"
#include "report/report.hpp"
#include "run/checked_cases.hpp"

namespace warplab {

struct GradeOptions {
  CaseOptions cases;
  sim::CardProfile profile;
  std::optional<Gpu> gpu = {};  // with one, results are also checked there at full size
  SpeedSource speed = SpeedSource::kModelled;  // kMeasured needs the GPU
  bool thorough = false;  // without a GPU, check the results at full size on the simulator
};

// Safe to use from several threads. It throws Fault, but never for anything that an answer does.
class Grader {
 public:
  Grader(Builder& builder, GradeOptions options)
      : builder_(builder), options_(std::move(options)) {}

  LabReport grade_file(const Lab& lab, const fs::path& kernel_file);
  LabReport grade_text(const Lab& lab, const std::string& kernel);

 private:
  class Attempt;

  Builder& builder_;
  GradeOptions options_;
};

// The report on a file that is not graded at all.
LabReport refusal(const Lab& lab, const fs::path& kernel_file, const std::string& reason);

}  // namespace warplab
