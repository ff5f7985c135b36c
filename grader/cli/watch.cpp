#include "cli/watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <set>
#include <thread>

#include "base/fault.hpp"
#include "base/file_watch.hpp"
#include "base/text.hpp"
#include "course/selection.hpp"
#include "grade/report/console.hpp"
#include "grade/report/editor.hpp"

namespace warplab {
namespace {

constexpr std::chrono::milliseconds kPollInterval{150};

// Returns the index of the lab that the student is most likely working on.
size_t last_saved(const std::vector<fs::path>& files) {
  const auto saved_at = [](const fs::path& file) {
    std::error_code error;
    return fs::last_write_time(file, error);
  };
  const auto newest =
      std::max_element(files.begin(), files.end(),
                       [&](const auto& a, const auto& b) { return saved_at(a) < saved_at(b); });
  // In a fresh checkout, all the files were written at about the same time.
  const bool stands_out = saved_at(*newest) > saved_at(files.front()) + std::chrono::seconds(5);
  return stands_out ? newest - files.begin() : 0;
}

// One seed serves throughout, so that only the student's edits change the outcome.
class Watcher {
 public:
  Watcher(const Kit& kit, const WatchRequest& request)
      : labs_(select_labs(kit.root, request.choices.labs)),
        options_(grade_options(kit, request.choices)),
        builder_(kit, request.choices.frontend),
        for_editor_(request.for_editor) {
    const fs::path answers = answers_folder(kit, request.from);
    for (const Lab& lab : labs_) files_.push_back(answers / lab.id / "kernel.cu");
    options_.on_case = show_case;
    options_.fixes = FixUse::kUnlessKeptForHint;
  }

  [[noreturn]] void run() {
    FileWatch saves(files_);
    std::set<size_t> pending = {last_saved(files_)};
    while (true) {
      std::stop_source saved_again;
      options_.stop = saved_again.get_token();
      std::future<void> grading = std::async(std::launch::async, [&] { regrade(pending); });
      std::vector<size_t> changed;
      while (changed.empty()) {
        std::this_thread::sleep_for(kPollInterval);
        if (grading.valid() &&
            grading.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
          grading.get();
        changed = saves.poll();
      }
      saved_again.request_stop();
      if (grading.valid()) grading.get();
      pending.insert(changed.begin(), changed.end());
    }
  }

 private:
  // Shows a quick grade first, and then the whole one. If another save cancels this, the labs stay
  // pending.
  void regrade(std::set<size_t>& pending) try {
    const Report quick = show(grade(pending, Depth::kQuick));
    const auto has_no_errors = [](const LabReport& lab) { return !has_errors(lab.findings); };
    if (options_.depth != Depth::kQuick && std::ranges::any_of(quick.labs, has_no_errors))
      show(grade(pending, options_.depth));
    pending.clear();
  } catch (const Cancelled&) {
    clear_progress();
  }

  Report grade(const std::set<size_t>& pending, Depth depth) {
    GradeOptions options = options_;
    options.depth = depth;
    Report report = start_report(options, builder_);
    for (const size_t index : pending) {
      options.before_fixes = [&](LabReport unfixed) {
        unfixed.file = files_[index];
        Report so_far = report;
        so_far.labs.push_back(std::move(unfixed));
        show(so_far, "Trying fixes now.\n");
      };
      if (depth == Depth::kQuick) show_progress(fmt::format("building {}...", labs_[index].id));
      report.labs.push_back(Grader(builder_, options).grade_file(labs_[index], files_[index]));
    }
    return report;
  }

  Report show(Report report) const {
    const bool large_cases_follow =
        report.is_provisional() && options_.depth != Depth::kQuick && report.has_full_marks();
    show(report, large_cases_follow ? "Running the large cases now.\n"
                                    : render_summary(report, style_for(stdout)));
    return report;
  }

  // .vscode/tasks.json looks for the lines that start "For the editor" and "Watching".
  void show(const Report& report, const std::string& status) const {
    clear_screen();
    if (for_editor_) {
      print(stdout, "For the editor:\n");
      for (const LabReport& lab : report.labs) print(stdout, render_for_editor(lab));
      print(stdout, "\n");
    }
    for (const LabReport& lab : report.labs)
      print(stdout, render(lab, style_for(stdout).with_answer_at(lab.file)));
    print(stdout, status);
    print(stdout,
          fmt::format("\nWatching {}. Save to grade again; Ctrl-C stops.\n",
                      files_.size() == 1 ? files_[0].string() : counted(files_.size(), "lab")));
  }

  std::vector<Lab> labs_;
  std::vector<fs::path> files_;
  GradeOptions options_;
  Builder builder_;
  bool for_editor_;
};

}  // namespace

ExitStatus watch_labs(const WatchRequest& request) { Watcher(find_kit(), request).run(); }

}  // namespace warplab
