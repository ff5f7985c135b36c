#include "classroom/ledger/grade_files.hpp"

#include <malloc.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {
namespace {

// Paths are hidden before any rendering, which could cut one short and leave part of it.
LabReport without_paths(LabReport report, std::vector<fs::path> paths) {
  std::sort(paths.rbegin(), paths.rend());  // so that a folder comes after those inside it
  const auto hide = [&](std::string& text) {
    for (const fs::path& path : paths) {
      if (path.has_relative_path()) text = replace_all(text, path.string() + "/", ".../");
    }
  };
  hide(report.output);
  for (LabReport& part : report.parts) part = without_paths(std::move(part), paths);
  for (Finding& finding : report.findings) {
    hide(finding.message);
    hide(finding.output);
  }
  return report;
}

struct FileToGrade {
  const Lab* lab;
  Edition edition;
  std::string sha256;
};

class FileGrader {
 public:
  FileGrader(const GradingTools& tools, const Store& store, const Progress& progress)
      : tools_(tools), store_(store), progress_(progress), outcome_{tools.environment} {}

  GradingOutcome run(const std::vector<FileToGrade>& work) {
    total_ = work.size();
    if (total_ != 0) progress_(0, total_);
    try {
      std::vector<const FileToGrade*> firsts;
      for (const FileToGrade& item : work) {
        if (firsts.empty() || firsts.back()->lab != item.lab) firsts.push_back(&item);
      }
      for_each_in_parallel(firsts.size(), tools_.jobs,
                           [&](size_t i) { check_machine(*firsts[i]); });
      for_each_in_parallel(work.size(), tools_.jobs, [&](size_t i) { grade(work[i], false); });
      for (const FileToGrade* item : retries_) grade(*item, true);
    } catch (const std::exception& fault) {
      outcome_.stop_reason = fault.what();
    }
    return std::move(outcome_);
  }

 private:
  // If it is the lab that is broken, none of its files is graded.
  void check_machine(const FileToGrade& item) {
    try {
      try_baseline(*item.lab, tools_.grader_for(item.edition.seed));
    } catch (const LabFault& fault) {
      const std::lock_guard lock(mutex_);
      outcome_.lab_faults.emplace(item.lab->id, one_line(fault.what()));
      broken_labs_.insert(item.lab);
    }
  }

  bool is_broken(const Lab& lab) {
    const std::lock_guard lock(mutex_);
    return broken_labs_.contains(&lab);
  }

  // Throws only if all grading should stop.
  void grade(const FileToGrade& item, bool alone) {
    const Lab& lab = *item.lab;
    if (is_broken(lab)) return;
    std::optional<LabReport> report;
    try {
      const std::optional<std::string> bytes = store_.file(item.sha256);
      if (!bytes) throw Fault("its stored copy is damaged; give the download that had it again");
      report = grade_for_record(lab, to_plain_utf8(*bytes), tools_.grader_for(item.edition.seed));
    } catch (const LabFault& fault) {
      const std::lock_guard lock(mutex_);
      outcome_.lab_faults.emplace(lab.id, one_line(fault.what()));
      return progress_(++done_, total_);
    } catch (const std::exception& fault) {
      const std::lock_guard lock(mutex_);
      outcome_.faults[lab.id + item.sha256] = one_line(fault.what());
    }
    malloc_trim(0);  // so that what one answer needed is not held for the rest of the run
    if (!report) {
      check_machine(item);
      const std::lock_guard lock(mutex_);
      if (!alone) return retries_.push_back(&item);
    }

    if (hash_lab(lab) != item.edition.lab_hash)
      throw Fault(lab.folder.string() + " was changed during the run");
    if (report)
      store_.save(item.edition, item.sha256,
                  {without_paths(*report, tools_.private_paths), lab.first_target()});
    const std::lock_guard lock(mutex_);
    if (report) {
      outcome_.faults.erase(lab.id + item.sha256);
      ++outcome_.graded;
    }
    progress_(++done_, total_);
  }

  const GradingTools& tools_;
  const Store& store_;
  const Progress& progress_;
  std::mutex mutex_;
  std::vector<const FileToGrade*> retries_;
  std::set<const Lab*> broken_labs_;
  GradingOutcome outcome_;
  size_t done_ = 0;
  size_t total_ = 0;
};

}  // namespace

GradingOutcome grade_files(const GradingPlan& plan, const std::vector<Lab>& labs,
                           const GradingTools& tools, const Store& store,
                           const Progress& progress) {
  std::vector<FileToGrade> work;
  for (size_t i = 0; i < labs.size(); ++i) {
    const std::optional<Edition> edition = edition_for(plan.labs[i], labs[i], tools.environment);
    for (const std::string& file : plan.labs[i].files) {
      if (edition && !store.report(*edition, file)) work.push_back({&labs[i], *edition, file});
    }
  }
  return FileGrader(tools, store, progress).run(work);
}

}  // namespace warplab::classroom
