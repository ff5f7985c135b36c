#include "grade/score/harness_faults.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "grade/run/case_runner.hpp"

namespace warplab {
namespace {

bool is_outside_the_answer(const Finding& finding) {
  return finding.severity == Severity::kError && finding.sites.empty() &&
         finding.kind != Kind::kWrongResult && finding.kind != Kind::kRule &&
         finding.kind != Kind::kBuild;
}

// The answer could print the complaint of Call::operator[] itself, so it is checked.
void check_parameters(const Lab& lab, const Case& test, const std::string& output) {
  constexpr std::string_view kComplaint = "harness.cu asks for '";
  const size_t complaint = output.rfind(kComplaint);
  if (complaint == std::string::npos) return;
  const size_t start = complaint + kComplaint.size();
  const std::string name = output.substr(start, output.find('\'', start) - start);
  if (test.find(name) ||
      read_source_or_empty(lab.folder / "harness.cu").find("[\"" + name + "\"]") ==
          std::string::npos)
    return;
  throw LabFault(lab.id,
                 fmt::format("in call_lab of its harness.cu, it asks for '{}', but the case "
                             "has only {}",
                             name, describe(test)));
}

}  // namespace

void check_harness(const Answer& answer, Builder& builder, const Run& run, const Finding& finding) {
  const Lab& lab = answer.lab;
  if (!is_outside_the_answer(finding)) return;
  check_parameters(lab, run.cases.back(), finding.output);
  if (!lab.baseline_answers(answer.part)) return;

  const Built<SimulatorBuild> built = builder.lab_for_simulator(
      lab, read_source_or_empty(lab.baseline()), run.warp_size, run.warp_size == 32);
  if (!std::holds_alternative<SimulatorBuild>(built)) return;
  Answer baseline = answer;
  baseline.builds[run.warp_size / 64] = &std::get<SimulatorBuild>(built);
  baseline.on_case = {};
  for (const Finding& own : execute(baseline, run).findings) {
    if (own.kind != finding.kind || !is_outside_the_answer(own)) continue;
    throw LabFault(lab.id, fmt::format("call_lab of its harness.cu fails even with baseline.cu: {} "
                                       "(case: {})\n{}",
                                       own.message, describe(run.cases.back()), own.output));
  }
}

}  // namespace warplab
