#include "classroom/grade_files.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/names.hpp"
#include "grade/report/terminal.hpp"
#include "grade/score/points.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {
namespace {

// Of the findings that may be the machine's fault, these can go away when it is less busy.
bool load_could_cause(const Finding& finding) {
  return may_be_machine_fault(finding) && finding.severity == Severity::kError &&
         finding.sites.empty() && finding.kind != Kind::kUnsupported;
}

bool needs_retry(const LabReport& report) {
  return std::any_of(report.findings.begin(), report.findings.end(), load_could_cause);
}

Mark mark_of(const LabReport& report) {
  Mark mark{report.results.score, report.synchronisation.score, report.speed_points.score};
  std::set<std::pair<std::string, std::string>> mistakes;
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::kError) continue;
    if (mistakes.empty())
      mark.first_error = {std::string(name_of(finding.kind)), one_line(finding.message)};
    mistakes.emplace(name_of(finding.kind), finding.kind == Kind::kRule ? finding.explanation : "");
    if (load_could_cause(finding))
      mark.doubt = "also when graded alone, " + one_line(finding.message);
    else if (finding.kind == Kind::kUnsupported)
      mark.doubt = one_line(finding.message);
  }
  if (mistakes.empty()) {
    mark.speedup = report.speed.speedup;
    mark.seconds = report.speed.seconds;
    if (report.speed_points.score < report.speed_points.max_score) mistakes.emplace("slow", "");
  }
  for (const auto& [kind, detail] : mistakes) mark.mistakes.push_back({kind, detail});
  return mark;
}

std::map<int, std::string> lines_of(const LabReport& report) {
  std::map<int, std::string> lines;
  for (const Finding& finding : report.findings) {
    for (const SourceLine& site : finding.sites) {
      if (finding.severity == Severity::kError && site.file == "kernel.cu")
        lines.emplace(site.line, one_line(finding.message));
    }
  }
  return lines;
}

// Returns the table of points with which the feedback starts.
std::string points_table_of(const LabReport& outline) {
  std::string text = printable(render(outline, Style{}));
  text.pop_back();
  return text;
}

Result with_target_of(const Lab& lab, Result result) {
  LabReport& outline = result.outline;
  const size_t head = points_table_of(outline).size();
  const Speed& speed = outline.speed;
  outline.speed.target =
      speed.source == SpeedSource::kNone
          ? lab.target
          : compare_times(lab, {speed.seconds, speed.baseline_seconds, speed.floor_seconds}).target;
  if (result.mark.speedup > 0) {
    result.mark.speed_points = outline.speed_points.score = speed_points(lab, speed);
    result.mark.mistakes = mark_of(outline).mistakes;
  }
  result.feedback.replace(0, head, points_table_of(outline));
  result.target = lab.target;
  return result;
}

std::string without_paths(std::string text, std::vector<fs::path> paths) {
  std::sort(paths.rbegin(), paths.rend());  // so that a folder comes after those inside it
  for (const fs::path& path : paths) {
    if (path.has_relative_path()) text = replace_all(std::move(text), path.string() + "/", ".../");
  }
  return text;
}

class FileGrader {
 public:
  FileGrader(const GradingRequest& request, const Store& store) : request_(request), store_(store) {
    for (const Lab& lab : request.labs)
      labs_.emplace(lab.id, LabAndDigest{&lab, digest_environment(lab, request.environment)});
  }

  GradingOutcome run(std::vector<FileToGrade> work) {
    std::erase_if(work, [&](const FileToGrade& item) {
      const auto& [lab, environment_digest] = labs_.at(item.lab);
      const std::optional<Result> result = store_.result(environment_digest, item.sha256);
      if (result && result->target != lab->target)
        store_.save(environment_digest, item.sha256, with_target_of(*lab, *result));
      return result.has_value();
    });
    total_ = work.size();
    if (total_ != 0) request_.progress(0, total_);
    try {
      std::set<std::string> needed;
      for (const FileToGrade& item : work) needed.insert(item.lab);
      const std::vector<std::string> ids(needed.begin(), needed.end());
      for_each_in_parallel(ids.size(), request_.jobs, [&](size_t i) { check_baseline(ids[i]); });
      for_each_in_parallel(work.size(), request_.jobs, [&](size_t i) { grade(work[i], false); });
      for (const FileToGrade& item : retries_) grade(item, true);
    } catch (const std::exception& fault) {
      outcome_.stop_reason = fault.what();
    }
    return std::move(outcome_);
  }

 private:
  struct LabAndDigest {
    const Lab* lab;
    std::string environment_digest;
  };

  void check_baseline(const std::string& id) const {
    try_baseline(*labs_.at(id).lab, request_.grade);
  }

  // Throws only if all grading should stop.
  void grade(const FileToGrade& item, bool alone) {
    const auto& [lab, environment_digest] = labs_.at(item.lab);
    std::optional<LabReport> report;
    std::string device_code;
    try {
      const std::string kernel = to_plain_utf8(store_.file(item.sha256));
      report = request_.grade(*lab, kernel);
      if (request_.device_code && report->cases > 0 && !report->looks_like_skeleton())
        device_code = request_.device_code(*lab, kernel);
    } catch (const std::exception& fault) {
      report.reset();
      const std::lock_guard lock(mutex_);
      outcome_.faults[item] = fault.what();
    }
    malloc_trim(0);  // so that what one answer needed is not held for the rest of the run
    if (!report || (alone && needs_retry(*report))) check_baseline(item.lab);
    if (!alone && (!report || needs_retry(*report))) {
      const std::lock_guard lock(mutex_);
      retries_.insert(item);
      return;
    }

    if (digest_environment(*lab, request_.environment) != environment_digest)
      throw Fault(lab->folder.string() + " was changed during the run");
    if (report) store_.save(environment_digest, item.sha256, result_of(*lab, *report, device_code));
    const std::lock_guard lock(mutex_);
    if (report) {
      outcome_.faults.erase(item);
      ++outcome_.graded;
    }
    request_.progress(++done_, total_);
  }

  // Private paths are hidden before rendering, which could cut one short and leave part of it.
  Result result_of(const Lab& lab, LabReport report, const std::string& device_code) const {
    const auto hide = [&](std::string& text) {
      text = without_paths(text, request_.private_paths);
    };
    hide(report.output);
    for (Finding& finding : report.findings) {
      hide(finding.message);
      hide(finding.output);
    }
    Result result{mark_of(report), printable(render(report, Style{})), lines_of(report), report,
                  lab.target};
    result.mark.device_code = device_code;
    return result;
  }

  const GradingRequest& request_;
  const Store& store_;
  std::map<std::string, LabAndDigest> labs_;
  std::mutex mutex_;
  std::set<FileToGrade> retries_;
  GradingOutcome outcome_;
  size_t done_ = 0;
  size_t total_ = 0;
};

}  // namespace

GradingOutcome grade_files(const std::vector<FileToGrade>& work, const GradingRequest& request,
                           const Store& store) {
  return FileGrader(request, store).run(work);
}

}  // namespace warplab::classroom
