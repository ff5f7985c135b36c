#include "classroom/intake/answers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/intake/repository.hpp"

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
  return join_with(parts, ", ") + (files.size() > kMost ? ", and more" : "");
}

Version explain_absence(const Delivery& delivery, const Lab& lab) {
  const std::string absent =
      "there is no " + (delivery.repository.empty() ? "kernel.cu" : kernel_path(lab.id));
  Candidates near = candidates_for(delivery.near_misses, lab.id, true);
  const auto add = [&](const Candidates& files, const std::string& problem) {
    for (const Candidate& file : candidates_for(files, lab.id, true))
      near.push_back({.path = file.path, .problem = problem});
  };
  add(delivery.kernels, "does not say which lab it answers");
  add(delivery.other_sources, "has another name");
  if (delivery.repository.empty()) add(delivery.written, "is not a source file");
  if (near.empty()) return {Receipt::kMissing, absent};
  return {Receipt::kRefused, absent + ": " + listed(near)};
}

void set_commit(Version& version, const Commit& commit) {
  version.reference = commit.id;
  (commit.is_oldest_fetched ? version.existed_by : version.time) = commit.time;
  if (version.time) version.evidence = Evidence::kCommit;
}

// The last commit gives the present file its time only if the file has not changed since.
void read_history(Answer& answer, const fs::path& repository, const Lab& lab,
                  const IntakeRequest& request) {
  Version& present = answer.present;
  const bool is_accepted = present.receipt == Receipt::kAccepted;
  const std::string path = is_accepted ? present.path : kernel_path(lab.id);
  std::vector<Commit> commits = commits_of(repository, path);
  // Whatever a student's clock said, a commit is no younger than the one that follows it.
  for (size_t i = 1; i < commits.size(); ++i)
    commits[i].time = std::min(commits[i].time, commits[i - 1].time);

  if (is_accepted && !commits.empty() &&
      (sha256(commits[0].bytes) == present.sha256 ||
       to_plain_utf8(commits[0].bytes) == read_source_or_empty(repository / path))) {
    set_commit(present, commits[0]);
    commits.erase(commits.begin());
  }
  for (auto commit = commits.rbegin(); commit != commits.rend(); ++commit) {
    if (commit->bytes.empty() || commit->bytes.size() > kLargestKernel) continue;
    answer.history.push_back({Receipt::kAccepted, "", path, request.keep(commit->bytes)});
    set_commit(answer.history.back(), *commit);
  }
}

Answer answer_in(const Delivery& delivery, const Lab& lab, const IntakeRequest& request) {
  const bool is_only_lab = request.labs.size() == 1;
  Answer answer{choose_file(delivery, lab, is_only_lab)};
  for (const Candidate& file : candidates_for(delivery.written, lab.id, true)) {
    const bool is_its_own = !file.lab.empty() || delivery.repository.empty() ||
                            fold_case(file.path).starts_with("answer");
    if (is_its_own) answer.written.push_back({file.path, file.sha256, file.problem});
  }
  if (!delivery.repository.empty()) read_history(answer, delivery.repository, lab, request);
  if (delivery.sender.origin == Origin::kCanvas) answer.present.marked_late = delivery.marked_late;
  if (delivery.gradescope.created_at) {
    answer.present.time = delivery.gradescope.created_at;
    answer.present.evidence = Evidence::kGradescope;
    answer.present.reference = delivery.sender.label();
  }
  return answer;
}

}  // namespace

std::string kernel_path(const std::string& lab) { return "labs/" + lab + "/kernel.cu"; }

Version choose_file(const Delivery& delivery, const Lab& lab, bool is_only_lab) {
  if (!delivery.fault.empty()) return {Receipt::kUnreadable, delivery.fault};
  if (!delivery.problem.empty()) return {Receipt::kRefused, delivery.problem};
  Candidates files = candidates_for(delivery.kernels, lab.id, is_only_lab);
  if (files.empty() && is_only_lab) {
    files = candidates_for(delivery.other_sources, lab.id, true);
    for (Candidate& file : files) file.rank = 0;  // no name is better than another
  }
  if (files.empty()) return explain_absence(delivery, lab);

  const Candidate& file = files.front();
  const auto different = std::ranges::find_if(
      files, [&](const Candidate& other) { return other.sha256 != file.sha256; });
  if (different != files.end() && different->rank == file.rank)
    return {Receipt::kRefused, "different files could be the answer: " + listed(files)};
  if (!file.problem.empty()) return {Receipt::kRefused, listed(files), file.path};
  return {Receipt::kAccepted, "", file.path, file.sha256,
          different == files.end() ? "" : different->path};
}

std::vector<std::vector<Answer>> find_answers(const Download& download,
                                              const IntakeRequest& request, size_t jobs) {
  size_t unplaced = 0;
  size_t placed = 0;
  for (const Delivery& delivery : download.deliveries) {
    for (const Candidate& kernel : delivery.kernels) ++(kernel.lab.empty() ? unplaced : placed);
    if (delivery.kernels.empty() && !candidates_for(delivery.other_sources, "", true).empty())
      ++unplaced;
  }
  if (request.labs.size() > 1 && unplaced > placed)
    throw Fault("these files do not say which lab they answer; name the one lab with --labs");

  std::vector<std::vector<Answer>> answers(download.deliveries.size());
  for_each_in_parallel(answers.size(), jobs, [&](size_t i) {
    for (const Lab& lab : request.labs)
      answers[i].push_back(answer_in(download.deliveries[i], lab, request));
  });
  return answers;
}

}  // namespace warplab::classroom
