#include "classroom/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/names.hpp"
#include "classroom/repository.hpp"

namespace warplab::classroom {
namespace {

using Candidates = std::vector<Candidate>;

Candidates candidates_for(Candidates all, const std::string& lab, bool unplaced_too) {
  std::erase_if(all, [&](const Candidate& file) {
    return file.lab != lab && !(unplaced_too && file.lab.empty());
  });
  return all;
}

std::string listed(const Candidates& files) {
  constexpr size_t kMost = 3;
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(files.size(), kMost); ++i)
    parts.push_back(one_line(files[i].path + " " + files[i].problem));
  return joined(parts, ", ") + (files.size() > kMost ? ", and more" : "");
}

StudentAnswer explain_absence(const Submission& submission, const Lab& lab) {
  const std::string absent = fmt::format("there is no {}kernel.cu",
                                         submission.folder.empty() ? "" : "labs/" + lab.id + "/");
  Candidates near = candidates_for(submission.kernels, "", true);
  for (Candidate& file : near) file.problem = "does not say which lab it answers";
  for (const Candidate& file : candidates_for(submission.near_misses, lab.id, true))
    near.push_back(file);
  if (near.empty()) return {Status::kMissing, absent};
  return {Status::kRefused, absent + ": " + listed(near)};
}

StudentAnswer choose_kernel(const Submission& submission, const Lab& lab, bool is_only_lab) {
  if (!submission.fault.empty()) return {Status::kUngraded, submission.fault};
  if (!submission.problem.empty()) return {Status::kRefused, submission.problem};
  const Candidates files = candidates_for(submission.kernels, lab.id, is_only_lab);
  if (files.empty()) return explain_absence(submission, lab);

  const Candidate& file = files.front();
  const auto differs = [&](const Candidate& other) { return other.sha256 != file.sha256; };
  const auto different = std::ranges::find_if(files, differs);
  if (different != files.end() && different->rank == file.rank)
    return {Status::kRefused, "different files could be the answer: " + listed(files)};
  if (!file.problem.empty()) return {Status::kRefused, listed(files), file.path};
  return {.status = Status::kUngraded,
          .path = file.path,
          .sha256 = file.sha256,
          .time = file.time,
          .other_candidate = different == files.end() ? "" : different->path};
}

// If every file is dated within five minutes of the others, the platform has stamped them with the
// time of the download and not of the upload.
bool are_download_times(const std::vector<Submission>& submissions,
                        const std::vector<StudentAnswers>& answers) {
  constexpr time_t kMinutes = 300;
  std::vector<time_t> times;
  for (size_t i = 0; i < submissions.size(); ++i) {
    if (submissions[i].submitter.origin == Submitter::kFolder) continue;
    const auto dated =
        std::find_if(answers[i].begin(), answers[i].end(),
                     [](const StudentAnswer& answer) { return answer.time.has_value(); });
    if (dated != answers[i].end()) times.push_back(dated->time.value_or(0));
  }
  std::sort(times.begin(), times.end());
  return times.size() > 2 && times.back() - times.front() < kMinutes;
}

// The last commit gives the answer its time only if the file has not changed since that commit.
void read_history(StudentAnswer& answer, const Repository& repository, const Lab& lab,
                  const Store& store) {
  for (const Commit& commit : repository.commits_of(kernel_path(lab.id)))
    answer.history.push_back({commit.id, commit.time});
  if (answer.history.empty() || answer.sha256.empty()) return;
  const Version& last = answer.history.front();
  const std::string committed = repository.file_at(last.commit, answer.path).value_or("");
  if (to_plain_utf8(committed) != to_plain_utf8(store.file(answer.sha256))) return;
  answer.commit = last.commit;
  answer.time = last.time;
  answer.time_source = "commit";
}

}  // namespace

std::string kernel_path(const std::string& lab) { return "labs/" + lab + "/kernel.cu"; }

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 4> kNames = {"graded", "missing", "refused", "ungraded"};
  return kNames.at(static_cast<size_t>(status));
}

StudentAnswer choose_answer(const Submission& submission, const Lab& lab, bool is_only_lab) {
  StudentAnswer answer = choose_kernel(submission, lab, is_only_lab);
  for (const Candidate& file : candidates_for(submission.written, lab.id, is_only_lab)) {
    if (answer.written.empty()) answer.written = file.sha256;
  }
  answer.submitter = submission.submitter;
  answer.repository = submission.folder;
  return answer;
}

std::vector<StudentAnswers> choose_answers(const std::vector<Submission>& submissions,
                                           const std::vector<Lab>& labs) {
  size_t unplaced = 0;
  size_t placed = 0;
  std::vector<StudentAnswers> all;
  for (const Submission& submission : submissions) {
    for (const Candidate& kernel : submission.kernels) ++(kernel.lab.empty() ? unplaced : placed);
    StudentAnswers& answers = all.emplace_back();
    for (const Lab& lab : labs) answers.push_back(choose_answer(submission, lab, labs.size() == 1));
  }
  if (labs.size() > 1 && unplaced > placed)
    throw Fault("these files do not say which lab they answer; name the one lab with --labs");
  return all;
}

void date_answers(const std::vector<Submission>& submissions, const std::vector<Lab>& labs,
                  std::vector<StudentAnswers>& answers, const Store& store, size_t jobs) {
  const bool times_are_uploads = !are_download_times(submissions, answers);
  for_each_in_parallel(submissions.size(), jobs, [&](size_t i) {
    const Submission& submission = submissions[i];
    const Submitter::Origin origin = submission.submitter.origin;
    for (StudentAnswer& answer : answers[i]) {
      if (origin == Submitter::kCanvas && answer.status != Status::kMissing)
        answer.late = submission.marked_late;
      if (!answer.sha256.empty())
        answer.time_source = origin != Submitter::kFolder && times_are_uploads ? "upload" : "file";
    }
    if (submission.folder.empty()) return;
    const Repository repository(submission.folder);
    for (size_t lab = 0; lab < labs.size(); ++lab)
      read_history(answers[i][lab], repository, labs[lab], store);
  });
}

void read_version(const StudentAnswer& answer, const std::string& lab, Version& version,
                  const Store& store) {
  const std::string bytes =
      Repository(answer.repository).file_at(version.commit, kernel_path(lab)).value_or("");
  version.is_read = true;
  if (bytes.empty() || bytes.size() > kLargestKernel) return;
  version.sha256 = sha256(bytes);
  store.keep_file(version.sha256, bytes);
}

}  // namespace warplab::classroom
