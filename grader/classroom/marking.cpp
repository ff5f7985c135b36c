#include "classroom/marking.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "classroom/names.hpp"
#include "report/terminal.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"
#include "system/text.hpp"

namespace warplab::classroom {
namespace {

// A limit on the clock, or a compiler or a process that failed with no line to blame.
bool load_could_cause(const Finding& finding) {
  return finding.severity == Severity::kError && finding.sites.empty() &&
         (finding.kind == Kind::kBuild || finding.kind == Kind::kCrash ||
          finding.kind == Kind::kTimeout);
}

bool is_in_doubt(const LabReport& report) {
  return std::any_of(report.findings.begin(), report.findings.end(), load_could_cause);
}

Mark mark_of(const LabReport& report) {
  Mark mark{report.results.score, report.synchronisation.score, report.speed_points.score};
  std::set<std::pair<std::string, std::string>> mistakes;
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::kError) continue;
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

std::string without_paths(std::string text, std::vector<fs::path> paths) {
  std::sort(paths.rbegin(), paths.rend());  // a folder after those inside it
  for (const fs::path& path : paths) {
    if (path.has_relative_path()) text = replace_all(std::move(text), path.string() + "/", ".../");
  }
  return text;
}

class Session {
 public:
  Session(const Marking& marking, const Store& store) : marking_(marking), store_(store) {
    for (const Lab& lab : marking.labs)
      labs_.emplace(lab.id, Edition{&lab, edition_of(lab, marking.conditions)});
  }

  Marked run(std::vector<Work> work) {
    std::erase_if(work, [&](const Work& item) {
      return store_.result(labs_.at(item.lab).name, item.sha256).has_value();
    });
    total_ = work.size();
    if (total_ != 0) marking_.progress(0, total_);
    try {
      std::set<std::string> needed;
      for (const Work& item : work) needed.insert(item.lab);
      const std::vector<std::string> ids(needed.begin(), needed.end());
      for_each_in_parallel(ids.size(), marking_.jobs, [&](size_t i) { check_machine(ids[i]); });
      for_each_in_parallel(work.size(), marking_.jobs, [&](size_t i) { grade(work[i], false); });
      for (const Work& item : second_chances_) grade(item, true);
    } catch (const std::exception& fault) {
      marked_.halt = fault.what();
    }
    return std::move(marked_);
  }

 private:
  struct Edition {
    const Lab* lab;
    std::string name;
  };

  void check_machine(const std::string& id) const {
    try_baseline(*labs_.at(id).lab, marking_.grade);
  }

  // Throws only if there is no use in going on.
  void grade(const Work& item, bool alone) {
    const auto& [lab, edition] = labs_.at(item.lab);
    std::optional<LabReport> report;
    try {
      report = marking_.grade(*lab, to_plain_utf8(store_.file(item.sha256)));
    } catch (const std::exception& fault) {
      const std::lock_guard lock(mutex_);
      marked_.faults[item] = fault.what();
    }
    malloc_trim(0);  // so that what one answer needed is not held for the rest of the run
    if (!report || (alone && is_in_doubt(*report))) check_machine(item.lab);
    if (!alone && (!report || is_in_doubt(*report))) {
      const std::lock_guard lock(mutex_);
      second_chances_.insert(item);
      return;
    }

    if (edition_of(*lab, marking_.conditions) != edition)
      throw Fault(lab->folder.string() + " was changed during the run");
    if (report) store_.save(edition, item.sha256, result_of(*report));
    const std::lock_guard lock(mutex_);
    if (report) {
      marked_.faults.erase(item);
      ++marked_.graded;
    }
    marking_.progress(++done_, total_);
  }

  // Paths go before rendering, which cuts long lines short.
  Result result_of(LabReport report) const {
    const auto hide = [&](std::string& text) {
      text = without_paths(text, marking_.private_paths);
    };
    hide(report.output);
    for (Finding& finding : report.findings) {
      hide(finding.message);
      hide(finding.output);
    }
    return {mark_of(report), printable(render(report, Style{}))};
  }

  const Marking& marking_;
  const Store& store_;
  std::map<std::string, Edition> labs_;
  std::mutex mutex_;
  std::set<Work> second_chances_;
  Marked marked_;
  size_t done_ = 0;
  size_t total_ = 0;
};

}  // namespace

Marked mark_all(const std::vector<Work>& work, const Marking& marking, const Store& store) {
  return Session(marking, store).run(work);
}

}  // namespace warplab::classroom
