#include "grade/score/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/fault.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

// A build for a card does not find this header, and needs no such trial.
constexpr std::string_view kLibraryTrial =
    "#if __has_include(<warplab_sim/library_trial.h>)\n"
    "#include <warplab_sim/library_trial.h>\n"
    "#endif\n";

// Whether a broken compiler, a full disk or an overloaded machine could cause this finding.
bool is_suspect(const Finding& finding) {
  return finding.severity == Severity::kError &&
         (finding.kind == Kind::kBuild || finding.kind == Kind::kCrash ||
          finding.kind == Kind::kTimeout || finding.kind == Kind::kUnsupported);
}

// The random comment bypasses the build cache, which could hide a compiler that is now broken.
LabReport grade_baseline_afresh(const Lab& lab, const GradeText& grade) {
  if (!fs::exists(lab.baseline())) throw LabFault(lab.id, "it has a [speed], but no baseline.cu");
  return grade(lab,
               fmt::format("{}\n{}// {}\n", to_plain_utf8(read_file(lab.baseline())), kLibraryTrial,
                           std::random_device{}()),
               true);
}

// Returns nothing if the baseline is right, whatever rules it breaks.
std::optional<std::string> failure_of_baseline(const Lab& lab, const LabReport& report) {
  for (size_t i = 0; i < lab.parts.size(); ++i) {
    if (!lab.baseline_answers(lab.parts[i])) continue;
    const LabReport& part = report.each_part()[i];
    for (const Finding& finding : part.findings) {
      if (finding.severity == Severity::kError && finding.kind != Kind::kRule)
        return ": " + finding.message + "\n" + finding.output;
    }
    if (!part.all_cases_passed()) return "";
  }
  return std::nullopt;
}

}  // namespace

// A failure at a line of the answer, or at a limit on what it uses, would only happen again.
bool may_be_transient(const Finding& finding) {
  return is_suspect(finding) && finding.kind != Kind::kUnsupported && finding.sites.empty() &&
         !finding.facts.contains(kExceededFact);
}

GradeText grading_with(Builder& builder, const GradeOptions& options) {
  return [&builder, options](const Lab& lab, const std::string& kernel, bool is_trial) {
    GradeOptions own = options;
    if (is_trial && !own.gpu && own.depth == Depth::kWhole) own.depth = Depth::kFirstError;
    return Grader(builder, own).grade_text(lab, kernel);
  };
}

LabReport try_baseline(const Lab& lab, const GradeText& grade) {
  const Lab simplest = load_lab(find_kit().common / "trial");
  const Lab& tried = lab.has_baseline() ? lab : simplest;
  LabReport report = grade_baseline_afresh(tried, grade);
  const std::optional<std::string> failure = failure_of_baseline(tried, report);
  if (!failure) return report;
  if (lab.has_baseline() && !failure_of_baseline(simplest, grade_baseline_afresh(simplest, grade)))
    throw LabFault(lab.id, "its baseline.cu fails here" + *failure);
  throw Fault(fmt::format("even {} fails here{}", tried.baseline().string(), *failure));
}

LabReport grade_for_record(const Lab& lab, const std::string& kernel, const GradeText& grade) {
  std::optional<LabReport> report;
  try {
    report = grade(lab, kernel, false);
  } catch (const LabFault&) {
    throw;
  } catch (const Fault&) {
    // A process that was killed or stalled may fare better the second time.
  }
  if (!report || std::ranges::any_of(report->findings, may_be_transient)) {
    try_baseline(lab, grade);
    report = grade(lab, kernel, false);
  }
  if (std::ranges::any_of(report->findings, is_suspect)) try_baseline(lab, grade);
  return *report;
}

}  // namespace warplab
