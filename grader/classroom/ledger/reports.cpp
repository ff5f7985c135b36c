#include "classroom/ledger/reports.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "grade/score/points.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {
namespace {

Result result_of(const LabReport& report) {
  Result result{{report.results.score, report.synchronisation.score, report.speed_points.score}};
  for (const LabReport& part : report.parts) result.parts[part.part] = part.score();
  std::vector<Finding> errors = report.findings;
  std::erase_if(errors, [](const Finding& one) { return one.severity == Severity::kWarning; });
  // A wrong result beside a race or a bad access is a symptom of that fault.
  std::ranges::stable_partition(errors, [](const Finding& error) {
    return error.severity == Severity::kError && error.kind != Kind::kWrongResult &&
           error.kind != Kind::kRule;
  });
  for (const Finding& error : errors) {
    if (std::ranges::count(result.errors, error.kind) == 0) result.errors.push_back(error.kind);
    if (error.message.empty()) continue;
    if (may_be_transient(error))
      result.caveat = "also when graded again, " + one_line(error.message);
    else if (error.kind == Kind::kUnsupported)
      result.caveat = one_line(error.message);
  }
  if (!has_errors(errors)) {
    result.speedup = report.speed.speedup;
    result.seconds = report.speed.seconds;
  }
  if (!errors.empty()) {
    result.message = one_line(errors.front().message);
    if (errors.front().kind == Kind::kRule) result.rule = errors.front().explanation;
  }
  return result;
}

}  // namespace

void describe_lab(LabRecord& record, const Lab& lab, const Store& store) {
  record.id = lab.id;
  record.title = lab.title;
  record.points = lab.points();
  record.target = lab.first_target();
  record.parts.clear();
  for (const Part& part : lab.parts) {
    if (!part.name.empty()) record.parts.push_back({part.name, part.points.total()});
  }
  record.skeleton = store.keep(read_source_or_empty(lab.folder / "kernel.cu"));
}

std::vector<std::string> known_labs(const Ledger& ledger, const Kit& kit) {
  std::set<std::string> others;
  for (const fs::path& folder : fs::directory_iterator(kit.root / "labs")) {
    if (fs::is_directory(folder)) others.insert(folder.filename());
  }
  std::vector<std::string> labs;
  labs.reserve(ledger.labs.size() + others.size());
  for (const auto& [id, lab] : ledger.labs) labs.push_back(id);
  labs.insert(labs.end(), others.begin(), others.end());
  return labs;
}

std::optional<StoredReport> report_of(const LabRecord& lab, const std::string& sha256,
                                      const Store& store) {
  std::optional<StoredReport> stored = store.report(lab.edition, sha256);
  if (!stored || !stored->text.empty() || stored->lab_target == lab.target) return stored;
  LabReport& report = stored->report;
  Speed& speed = report.speed;
  speed.target = lab.target;
  if (speed.source == SpeedSource::kNone) return stored;
  speed.target =
      compare_times(lab.target, {speed.seconds, speed.baseline_seconds, speed.floor_seconds})
          .target;
  if (report.is_clean()) award_points(Part{.points = lab.points}, report);
  return stored;
}

void enter_result(LabRecord& lab, const std::string& sha256, const Store& store) {
  if (lab.results.contains(sha256)) return;
  if (const std::optional<StoredReport> stored = report_of(lab, sha256, store))
    lab.results[sha256] = result_of(stored->report);
}

}  // namespace warplab::classroom
