// warplab bench fixes: takes each barrier and fence out of each right answer in turn, and counts
// how often the grader's fix gives the points back.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <regex>

#include "base/cpp_tokens.hpp"
#include "base/text.hpp"
#include "benchmarks.hpp"
#include "course/selection.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/score/answer_file.hpp"
#include "grade/score/verify.hpp"

namespace warplab {
namespace {

constexpr double kShareGoal = 0.95;
constexpr double kSecondsGoal = 3;
constexpr int kMostPointsLost = 2;

// Of this process and its compilers. On an idle machine a student waits no longer than this.
double processor_seconds() {
  double seconds = 0;
  for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(whose, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  }
  return seconds;
}

// The model answer and the other right ones, and those in `folder` that start with the lab's
// number.
std::vector<fs::path> right_answers(const Kit& kit, const Lab& lab, const fs::path& folder) {
  std::vector<fs::path> files;
  for (const ShippedAnswer& answer : find_shipped_answers(lab, kit.root / "solutions")) {
    if (answer.role == ShippedAnswer::kValid || answer.role == ShippedAnswer::kTuned)
      files.push_back(answer.file);
  }
  if (folder.empty()) return files;
  for (const fs::path& file : answer_files_in(folder)) {
    if (file.filename().string().starts_with(lab.id.substr(0, lab.id.find('-') + 1)))
      files.push_back(file);
  }
  return files;
}

struct Removals {
  int removed = 0;
  int faulty = 0;
  int restored = 0;
  std::vector<double> seconds = {};
};

// The grades are quick ones. A fix that gives back the very same tokens needs none.
void try_each_removal(Builder& builder, GradeOptions options, const Lab& lab, const fs::path& file,
                      Removals& counts) {
  static const std::regex barrier(
      R"(\s*(__sync(threads|warp)|__threadfence\w*|[\w:.]*\bsync)\(\w*\);\s*(//.*)?)");
  const std::string right = read_answer(file);
  const std::vector<std::string> lines = split_at(right, '\n');
  Grader plain(builder, options);
  double start = 0;
  options.fixes = FixUse::kAlways;
  options.before_fixes = [&](const LabReport&) { start = processor_seconds(); };
  std::optional<int> full_score;

  for (size_t removed = 0; removed < lines.size(); ++removed) {
    if (!std::regex_match(lines[removed], barrier)) continue;
    std::vector<std::string> changed = lines;
    changed.erase(changed.begin() + static_cast<ptrdiff_t>(removed));
    start = 0;
    const LabReport report = Grader(builder, options).grade_text(lab, join_with(changed, "\n"));
    ++counts.removed;
    // A tuned answer may break a rule with or without the line.
    const auto is_fault = [](const Finding& any) {
      return any.severity == Severity::kError && any.kind != Kind::kRule;
    };
    if (std::ranges::none_of(report.findings, is_fault)) continue;
    ++counts.faulty;
    if (start != 0) counts.seconds.push_back(processor_seconds() - start);

    const auto fixed = std::ranges::find_if(report.findings,
                                            [](const Finding& any) { return any.fix.size() == 1; });
    std::string outcome = "no fix for " + std::string(name_of(report.findings.front().kind));
    if (fixed != report.findings.end()) {
      const Insertion& line = fixed->fix.front();
      changed.insert(changed.begin() + line.after.line, line.text);
      const std::string mended = join_with(changed, "\n");
      int lost = 0;
      if (cpp_tokens(mended) != cpp_tokens(right)) {
        if (!full_score) full_score = plain.grade_text(lab, right).score();
        lost = *full_score - plain.grade_text(lab, mended).score();
      }
      counts.restored += lost <= kMostPointsLost ? 1 : 0;
      outcome = fmt::format("{} after line {} loses {}, in {:.1f} s", one_line(line.text),
                            line.after.line, lost, counts.seconds.back());
    }
    print(stdout,
          fmt::format("{} {}:{}: {}\n", lab.id, file.filename().string(), removed + 1, outcome));
  }
}

}  // namespace

ExitStatus bench_fixes(const std::vector<std::string>& labs, const fs::path& more_answers) {
  const Kit kit = find_kit();
  Builder builder(kit, Frontend::kAuto);
  const GradeOptions options = grade_options(kit, {.seed = 1, .quick = true});
  Removals counts;
  for (const Lab& lab : labs.empty() ? all_labs(kit.root) : select_labs(kit.root, labs)) {
    for (const fs::path& file : right_answers(kit, lab, more_answers))
      try_each_removal(builder, options, lab, file, counts);
  }
  fmt::print("{} removed, {} then had an error, and a fix restored {} (goal {:.0f}%)\n",
             counts.removed, counts.faulty, counts.restored, 100 * kShareGoal);
  if (counts.seconds.empty()) return success_if(counts.faulty == 0);
  std::ranges::sort(counts.seconds);
  fmt::print(
      "trying fixes took {:.1f} s of processor time in the median, and {:.1f} s at most (goal "
      "{:.0f} s)\n",
      counts.seconds[counts.seconds.size() / 2], counts.seconds.back(), kSecondsGoal);
  return success_if(counts.restored >= kShareGoal * counts.faulty &&
                    counts.seconds.back() <= kSecondsGoal);
}

}  // namespace warplab
