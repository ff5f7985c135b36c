#include "release/handed_in.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "score/trial.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

struct Answer {
  fs::path file;
  std::string objection = {};
};

fs::path usual_place(const Lab& lab) { return fs::path("labs") / lab.id / "kernel.cu"; }

// A link could lead to a token, or to the autograder's files, and have them quoted.
Answer at(const fs::path& folder, const fs::path& file) {
  fs::path path;
  for (const fs::path& step : file) {
    path /= step;
    const fs::file_status status = fs::symlink_status(folder / path);
    if (fs::is_symlink(status)) return {file, path.string() + " is a symbolic link"};
    if (!fs::exists(status)) return {file, "there is no such file"};
  }
  return {file};
}

std::vector<fs::path> uploaded_sources(const fs::path& folder) {
  constexpr int kDeepest = 8;
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "__MACOSX" || entry.depth() > kDeepest)
      entry.disable_recursion_pending();
    else if (name.ends_with(".cu"))
      files.push_back(entry->path().lexically_relative(folder));
  }
  std::sort(files.begin(), files.end());
  return files;
}

// Such as 03-subgroup-reduction, which need not be a lab of this assignment.
bool is_named_like_a_lab(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.find_first_not_of("0123456789") == 2 && name[2] == '-';
}

// Lower is better.
std::optional<int> fit(const fs::path& file, const Lab& lab, bool only_lab) {
  const fs::path folder = file.parent_path();
  if (file.filename() == lab.id + ".cu") return 3;
  if (file.filename() != "kernel.cu") return std::nullopt;
  if (file == usual_place(lab)) return 0;
  if (folder.filename() == lab.id) return folder.parent_path().filename() == "labs" ? 1 : 2;
  if (only_lab && !is_named_like_a_lab(folder)) return 4;
  return std::nullopt;
}

Answer among(const fs::path& folder, const std::vector<fs::path>& files, const Lab& lab,
             bool only_lab) {
  std::map<int, std::vector<fs::path>> by_fit;
  for (const fs::path& file : files) {
    if (const std::optional<int> rank = fit(file, lab, only_lab)) by_fit[*rank].push_back(file);
  }
  if (by_fit.empty()) {
    return {usual_place(lab),
            fmt::format("it was not handed in. Upload {}, or the file renamed to {}.cu",
                        only_lab ? "kernel.cu" : "a zip of your labs folder", lab.id)};
  }
  const std::vector<fs::path>& best = by_fit.begin()->second;
  if (best.size() > 1)
    return {best[0], fmt::format("{} could be meant as well; hand in one", best[1].string())};
  return at(folder, best[0]);
}

// What a broken compiler, a full disk or a starved machine would look like.
bool may_be_the_machine(const Finding& finding) {
  return finding.kind == Kind::kBuild || finding.kind == Kind::kCrash ||
         finding.kind == Kind::kTimeout || finding.kind == Kind::kUnsupported;
}

LabReport grade_answer(Grader& grader, const Lab& lab, const fs::path& folder,
                       const Answer& answer) {
  if (!answer.objection.empty()) return refusal(lab, answer.file, answer.objection);
  LabReport report = grader.grade_file(lab, folder / answer.file);
  if (std::any_of(report.findings.begin(), report.findings.end(), may_be_the_machine))
    try_baseline(lab, std::bind_front(&Grader::grade_text, &grader));
  report.file = answer.file.string();
  return report;
}

}  // namespace

std::vector<LabReport> grade_handed_in(Grader& grader, const std::vector<Lab>& labs,
                                       const fs::path& folder, Layout layout) {
  if (!fs::is_directory(folder)) throw Fault("there is no submission at " + folder.string());
  const std::vector<fs::path> uploaded =
      layout == Layout::kUpload ? uploaded_sources(folder) : std::vector<fs::path>();
  std::vector<LabReport> reports;
  reports.reserve(labs.size());
  for (const Lab& lab : labs) {
    const Answer answer = layout == Layout::kUpload ? among(folder, uploaded, lab, labs.size() == 1)
                                                    : at(folder, usual_place(lab));
    reports.push_back(grade_answer(grader, lab, folder, answer));
  }
  return reports;
}

}  // namespace warplab
