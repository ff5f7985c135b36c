#include "grade/score/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab {

bool may_be_machine_fault(const Finding& finding) {
  return finding.kind == Kind::kBuild || finding.kind == Kind::kCrash ||
         finding.kind == Kind::kTimeout || finding.kind == Kind::kUnsupported;
}

LabReport try_baseline(const Lab& lab, const GradeText& grade) {
  const fs::path baseline = lab.folder / "baseline.cu";
  // The random comment bypasses the build cache, which could hide a compiler that is now broken.
  LabReport report = grade(
      lab, fmt::format("{}\n// {}\n", to_plain_utf8(read_file(baseline)), std::random_device{}()));
  const auto failure =
      std::find_if(report.findings.begin(), report.findings.end(), [](const Finding& finding) {
        return finding.severity == Severity::kError && finding.kind != Kind::kRule;
      });
  const bool failed = failure != report.findings.end();
  if (!failed && report.cases != 0 && report.cases_passed == report.cases) return report;
  throw Fault(fmt::format("even {} fails here{}", baseline.string(),
                          failed ? ": " + failure->message + "\n" + failure->output : ""));
}

}  // namespace warplab
