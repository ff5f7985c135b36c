#include "classroom/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "classroom/history.hpp"
#include "classroom/names.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"
#include "system/text.hpp"

namespace warplab::classroom {
namespace {

using Candidates = std::vector<Candidate>;

Candidates those_for(Candidates all, const std::string& lab, bool loose_too) {
  std::erase_if(all, [&](const Candidate& file) {
    return file.lab != lab && !(loose_too && file.lab.empty());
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

Answer explain_absence(const Submission& submission, const Lab& lab) {
  const std::string absent = fmt::format("there is no {}kernel.cu",
                                         submission.folder.empty() ? "" : "labs/" + lab.id + "/");
  Candidates near = those_for(submission.kernels, "", true);
  for (Candidate& file : near) file.problem = "does not say which lab it answers";
  for (const Candidate& file : those_for(submission.near_misses, lab.id, true))
    near.push_back(file);
  if (near.empty()) return {Status::kMissing, absent};
  return {Status::kRefused, absent + ": " + listed(near)};
}

Answer choose_answer(const Submission& submission, const Lab& lab, bool is_only_lab) {
  if (!submission.fault.empty()) return {Status::kUngraded, submission.fault};
  if (!submission.problem.empty()) return {Status::kRefused, submission.problem};
  const Candidates files = those_for(submission.kernels, lab.id, is_only_lab);
  if (files.empty()) return explain_absence(submission, lab);

  const Candidate& file = files.front();
  const auto differs = [&](const Candidate& other) { return other.sha256 != file.sha256; };
  if (std::any_of(files.begin(), files.end(), differs))
    return {Status::kRefused, "different files could be the answer: " + listed(files)};
  if (!file.problem.empty()) return {Status::kRefused, listed(files), file.path};
  return {.status = Status::kUngraded, .path = file.path, .sha256 = file.sha256, .time = file.time};
}

// Uploads that all came within minutes bear the time of the download.
bool are_download_times(const std::vector<Submission>& submissions,
                        const std::vector<Answers>& answers) {
  constexpr time_t kMinutes = 300;
  std::vector<time_t> times;
  for (size_t i = 0; i < submissions.size(); ++i) {
    if (submissions[i].sender.origin == Sender::kFolder) continue;
    const auto dated = std::find_if(answers[i].begin(), answers[i].end(),
                                    [](const Answer& answer) { return answer.time.has_value(); });
    if (dated != answers[i].end()) times.push_back(dated->time.value_or(0));
  }
  std::sort(times.begin(), times.end());
  return times.size() > 2 && times.back() - times.front() < kMinutes;
}

void date(Answer& answer, const Submission& submission, const Store& store, bool times_are_uploads,
          std::optional<time_t> deadline) {
  const Sender::Origin origin = submission.sender.origin;
  if (origin == Sender::kCanvas && answer.status != Status::kMissing)
    answer.late = submission.marked_late;
  if (answer.sha256.empty()) return;

  answer.time_source = origin != Sender::kFolder && times_are_uploads ? "upload" : "file";
  if (!submission.folder.empty()) {
    const std::string text = to_plain_utf8(store.file(answer.sha256));
    if (const std::optional<Commit> commit = last_commit(submission.folder, answer.path, text)) {
      answer.commit = commit->id;
      answer.time = commit->time;
      answer.time_source = "commit";
    }
  }
  if (origin != Sender::kCanvas && deadline && answer.time_source != "file")
    answer.late = answer.time > deadline;
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 4> kNames = {"graded", "missing", "refused", "ungraded"};
  return kNames.at(static_cast<size_t>(status));
}

std::vector<Answers> choose_answers(const std::vector<Submission>& submissions,
                                    const std::vector<Lab>& labs) {
  size_t loose = 0;
  size_t placed = 0;
  std::vector<Answers> all;
  for (const Submission& submission : submissions) {
    for (const Candidate& kernel : submission.kernels) ++(kernel.lab.empty() ? loose : placed);
    Answers& answers = all.emplace_back();
    for (const Lab& lab : labs) answers.push_back(choose_answer(submission, lab, labs.size() == 1));
  }
  if (labs.size() > 1 && loose > placed)
    throw Fault("these files do not say which lab they answer; name the one lab with --labs");
  return all;
}

std::vector<std::string> date_answers(const std::vector<Submission>& submissions,
                                      std::vector<Answers>& answers, const Store& store,
                                      std::optional<time_t> deadline, size_t jobs) {
  const bool times_are_uploads = !are_download_times(submissions, answers);
  for_each_in_parallel(submissions.size(), jobs, [&](size_t i) {
    for (Answer& answer : answers[i])
      date(answer, submissions[i], store, times_are_uploads, deadline);
  });
  if (!deadline) return {};

  std::vector<std::string> unknown;
  for (size_t i = 0; i < submissions.size(); ++i) {
    if (std::any_of(answers[i].begin(), answers[i].end(),
                    [](const Answer& answer) { return !answer.sha256.empty() && !answer.late; }))
      unknown.push_back(submissions[i].sender.label());
  }
  return unknown;
}

}  // namespace warplab::classroom
