#include "classroom/policy/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "classroom/ledger/labels.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

// A lab without a deadline keeps none, since any would be shorter.
std::optional<time_t> extended(std::optional<time_t> due, std::optional<time_t> extension) {
  return due ? std::max(due, extension) : due;
}

void apply(const Adjustment& adjustment, Overrides& overrides) {
  const AdjustmentRow& row = adjustment.row;
  overrides.sources.push_back(&adjustment);
  if (row.due) overrides.due = row.due;
  if (row.submitted) overrides.submitted = row.submitted;
  if (row.is_for_extra()) {
    (row.component == Component::kQuiz ? overrides.quiz : overrides.written) = row.score;
  } else if (row.score || row.is_withdrawn) {
    overrides.score = row.score;
    overrides.is_withdrawn = row.is_withdrawn;
  }
}

std::string brief_hash(const std::string& text) { return sha256(text).substr(0, 16); }

std::string when(const Contender& version) {
  return version.lateness.time ? ", of " + utc_text(*version.lateness.time) + "," : "";
}

// Works out one student's mark for one lab.
class Marker {
 public:
  Marker(const Ledger& ledger, const GradebookLab& lab, int free_days)
      : ledger_(ledger),
        lab_(lab),
        policy_(ledger.term ? &ledger.term->late : nullptr),
        free_days_(free_days) {}

  // `given` has the student's submissions and overrides.
  Mark mark(const Mark& given, const PublishedMark& published) const {
    const std::optional<time_t> due = extended(lab_.due(), given.overrides.due);
    size_t considered = ledger_.submissions.size();
    Mark mark = by_policy(given, due, considered);
    std::set<std::string> needed = mark.needed;
    // While new work waits for its report, the work that was published before still counts.
    if (mark.status == Status::kUngraded && published.score) {
      considered = published.submissions;
      mark = by_policy(given, due, considered);
      mark.has_ungraded_version = true;
    }
    const Mark unadjusted = due == lab_.due() ? mark : by_policy(given, lab_.due(), considered);
    mark.unadjusted = unadjusted.score;
    needed.insert(unadjusted.needed.begin(), unadjusted.needed.end());
    needed.erase("");
    mark.needed = needed;

    if (given.overrides.score || given.overrides.is_withdrawn) {
      mark.status = given.overrides.is_withdrawn ? Status::kWithdrawn : Status::kGraded;
      mark.score = given.overrides.score;
      mark.reason.clear();
      mark.free_days = 0;
      mark.penalty_percent = 0;
      mark.has_held_version = mark.has_ungraded_version = false;
    }
    mark.record = {mark.score, given.overrides.written, basis_of(given, considered), considered};
    mark.record.quiz = given.overrides.quiz;
    if (published.is_inherited) inherit(mark, published);
    return mark;
  }

 private:
  std::vector<DatedVersion> versions_of(const Mark& mark, size_t considered) const {
    std::vector<DatedVersion> versions;
    for (const Submission* submission : mark.submissions) {
      const Version& version = submission->version;
      if (version.receipt != Receipt::kAccepted ||
          submission >= ledger_.submissions.data() + considered)
        continue;
      versions.push_back({submission, version.time, version.evidence});
      for (const Adjustment* adjustment : mark.overrides.sources) {
        if (adjustment->dated.contains(version.sha256))
          versions.back() = {submission, adjustment->row.submitted, Evidence::kAdjustment};
      }
    }
    return versions;
  }

  // How many free days are left depends on earlier labs, which may not have been graded yet.
  std::set<std::string> files_that_may_count(const std::vector<DatedVersion>& versions,
                                             std::optional<time_t> cutoff) const {
    std::set<std::string> files;
    const int most = policy_ != nullptr && versions.size() > 1 ? policy_->free_days : 0;
    for (int free_days = 0; free_days <= most; ++free_days) {
      const auto [on_time, latest, held] = contenders_among(versions, cutoff, policy_, free_days);
      for (const std::optional<Contender>& contender : {on_time, latest, held}) {
        if (contender) files.insert(contender->submission->version.sha256);
      }
    }
    return files;
  }

  Mark by_policy(Mark mark, std::optional<time_t> due, size_t considered) const {
    mark.due = due;
    if (due && policy_ != nullptr) *due += policy_->grace_seconds;
    const std::vector<DatedVersion> versions = versions_of(mark, considered);
    const auto [on_time, latest, held] = contenders_among(versions, due, policy_, free_days_);
    mark.needed.merge(files_that_may_count(versions, due));
    mark.has_held_version = held.has_value();
    if (!latest) return without_version(std::move(mark), held);

    Mark late = scored(mark, *latest);
    if (!on_time) return late;
    Mark early = scored(mark, *on_time);
    if (!late.score || !early.score) return late.score ? early : late;
    if (late.score > early.score) {
      late.other_version = fmt::format("the last version on time{} scores {}", when(*on_time),
                                       points_text(early.score));
      return late;
    }
    early.other_version =
        fmt::format("the latest version{} would score {}{}", when(*latest), points_text(late.score),
                    late.penalty_percent > 0 ? " after its penalty" : "");
    return early;
  }

  static Mark without_version(Mark mark, const std::optional<Contender>& held) {
    if (held) {
      mark.status = Status::kHeld;
      mark.reason = "Canvas marks it late, and does not say by how much";
      mark.counted = held->submission;
      mark.lateness = held->lateness;
    } else if (mark.submissions.empty()) {
      mark.reason = "no submission was found";
    } else {
      mark.counted = mark.submissions.back();
      const Version& version = mark.counted->version;
      mark.reason = version.problem;
      mark.status = version.receipt == Receipt::kMissing   ? Status::kMissing
                    : version.receipt == Receipt::kRefused ? Status::kRefused
                                                           : Status::kUngraded;
    }
    return mark;
  }

  Mark scored(Mark mark, const Contender& contender) const {
    const std::string& file = contender.submission->version.sha256;
    mark.counted = contender.submission;
    mark.lateness = contender.lateness;
    const auto result = lab_.record->results.find(file);
    if (result == lab_.record->results.end()) {
      mark.status = Status::kUngraded;
      mark.reason = "the version that counts has not been graded";
      return mark;
    }
    mark.status = Status::kGraded;
    mark.result = &result->second;
    mark.reason =
        file == lab_.record->skeleton ? "unchanged from the skeleton" : mark.result->caveat;
    if (policy_ != nullptr) {
      // No more free days are spent than raise the score.
      const int days = mark.lateness.days;
      mark.penalty_percent = policy_->percent_off(days, 0);
      for (int free = 1; free <= std::min(days, free_days_) && mark.result->score() > 0; ++free) {
        if (policy_->percent_off(days, free) == mark.penalty_percent) continue;
        mark.free_days = free;
        mark.penalty_percent = policy_->percent_off(days, free);
      }
    }
    mark.score = std::round(mark.result->score() * (100 - mark.penalty_percent)) / 100;
    return mark;
  }

  Basis basis_of(const Mark& mark, size_t considered) const {
    const Edition& edition = lab_.record->edition;
    Basis basis{.policy = kNoPolicy,
                .lab = fmt::format("{} {}", edition.lab_hash, lab_.record->target),
                .regrades = edition.regrades};
    const std::vector<DatedVersion> versions = versions_of(mark, considered);
    if (const auto latest = contenders_among(versions, std::nullopt, nullptr).latest)
      basis.file = latest->submission->version.sha256;
    for (const DatedVersion& dated : versions) {
      const Version& version = dated.submission->version;
      basis.times += fmt::format("{} {} {} {}\n", version.sha256, version.time.value_or(0),
                                 version.existed_by.value_or(0), version.marked_late == true);
    }
    basis.times = brief_hash(basis.times);
    const Overrides& set = mark.overrides;
    if (set.due || set.submitted || set.score || set.is_withdrawn) {
      basis.adjustments = fmt::format("{} {} {} {}", set.due.value_or(0), set.submitted.value_or(0),
                                      points_text(set.score), set.is_withdrawn);
    }
    if (policy_ != nullptr) {
      std::string text =
          fmt::format("{} {} {} {} {}", lab_.due().value_or(0), policy_->grace_seconds,
                      policy_->percent_per_day, policy_->last_day.value_or(-1), policy_->free_days);
      for (const double step : policy_->percent_by_day) text += " " + points_text(step);
      basis.policy = brief_hash(text);
    }
    return basis;
  }

  // A score that an earlier release published stands until something that it rests on changes. Its
  // basis is taken to be the first one that is worked out here.
  void inherit(Mark& mark, const PublishedMark& published) const {
    const Basis& was = published.basis;
    const Basis& now = mark.record.basis;
    const bool is_first = was.lab.empty();
    const bool is_same_grading = (was.file.empty() || was.file == now.file) && was.lab == now.lab &&
                                 was.regrades == now.regrades &&
                                 (was.policy.empty() || was.policy == now.policy);
    if (!is_first && (was.adjustments != now.adjustments || !(is_same_grading || now.file.empty())))
      return;
    if (is_first || (was.policy.empty() && policy_ == nullptr))
      mark.record.basis.policy = was.policy;
    mark.record.is_inherited = true;
    if (mark.score == published.score) return;
    mark.by_present_rules = points_text(mark.score, "no score");
    mark.score = mark.record.score = published.score;
    mark.status = Status::kGraded;
    mark.reason = "as an earlier release published it";
    mark.penalty_percent = 0;
    mark.has_held_version = false;
    if (const auto& results = lab_.record->results;
        mark.counted != nullptr && results.contains(mark.counted->version.sha256))
      mark.result = &results.at(mark.counted->version.sha256);
  }

  const Ledger& ledger_;
  const GradebookLab& lab_;
  const LatePolicy* policy_;
  int free_days_;
};

// Free days go to the earliest deadlines.
void work_out_marks(const Ledger& ledger, const std::vector<GradebookLab>& labs, Student& student) {
  std::vector<size_t> order(labs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return extended(labs[i].due(), student.marks[i].overrides.due).value_or(0);
  });
  int free_days = ledger.term ? ledger.term->late.free_days : 0;
  for (const size_t i : order) {
    const auto& published = student.person->published;
    const std::string& lab = labs[i].record->id;
    Mark& mark = student.marks[i];
    mark = Marker(ledger, labs[i], free_days)
               .mark(mark, published.contains(lab) ? published.at(lab) : PublishedMark{});
    free_days -= mark.free_days;
  }
}

}  // namespace

std::vector<std::string> Overrides::reasons() const {
  std::vector<std::string> all;
  for (const Adjustment* adjustment : sources) {
    const std::string& reason = adjustment->row.reason;
    if (!reason.empty() && std::ranges::count(all, reason) == 0) all.push_back(reason);
  }
  return all;
}

std::optional<bool> Mark::is_late() const {
  if (lateness.state == Lateness::kUnknown) return std::nullopt;
  return lateness.state != Lateness::kOnTime;
}

std::optional<double> Mark::with_extras() const {
  if (is_pending() || (!score && !overrides.written && !overrides.quiz)) return std::nullopt;
  return score.value_or(0) + overrides.written.value_or(0) + overrides.quiz.value_or(0);
}

std::optional<bool> Student::is_late() const {
  std::optional<bool> late;
  bool unknown = false;
  for (const Mark& mark : marks) {
    late = std::max(late, mark.is_late());
    unknown = unknown || (mark.result != nullptr && !mark.is_late());
  }
  return unknown && late == false ? std::nullopt : late;
}

bool Student::has(Status status) const {
  return std::ranges::count(marks, status, &Mark::status) > 0;
}

std::optional<double> Gradebook::total(const Student& student, bool selected_labs_only) const {
  std::optional<double> sum;
  for (size_t i = 0; i < labs.size(); ++i) {
    if (selected_labs_only && !labs[i].is_selected) continue;
    if (student.marks[i].is_pending()) return std::nullopt;
    if (const std::optional<double> score = student.marks[i].with_extras())
      sum = sum.value_or(0) + labs[i].policy.weight * *score;
  }
  return sum;
}

double Gradebook::max_total(bool selected_labs_only) const {
  double sum = 0;
  for (const GradebookLab& lab : labs) {
    if (lab.is_selected || !selected_labs_only) sum += lab.policy.weight * lab.max_with_extras();
  }
  return sum;
}

Gradebook gradebook_of(const Ledger& ledger, const std::vector<std::string>& selected_labs) {
  Gradebook book;
  std::map<std::string, size_t> column;
  for (const auto& [id, lab] : ledger.labs) {
    column[id] = book.labs.size();
    book.labs.push_back({&lab, ledger.policy_of(id), std::ranges::count(selected_labs, id) > 0});
  }
  std::map<PersonId, Student> students;
  for (const auto& [id, label] : labels_of(ledger))
    students[id] = {id, label, &ledger.people[id], std::vector<Mark>(book.labs.size())};
  for (const Submission& submission : ledger.submissions) {
    for (const auto& [id, by] : submission.owners)
      students.at(id).marks[column.at(submission.lab)].submissions.push_back(&submission);
  }
  for (const Adjustment& adjustment : ledger.adjustments) {
    if (!column.contains(adjustment.row.lab)) continue;
    for (const PersonId id : adjustment.people)
      apply(adjustment, students.at(id).marks[column.at(adjustment.row.lab)].overrides);
  }
  std::map<std::string, Student*> by_label;
  for (auto& [id, student] : students) {
    work_out_marks(ledger, book.labs, student);
    by_label[fold_case(student.label) + " " + std::to_string(id)] = &student;
  }
  for (const auto& [label, student] : by_label) book.students.push_back(std::move(*student));
  return book;
}

std::string points_text(std::optional<double> points, const std::string& blank) {
  return points ? fmt::format("{:.12g}", std::round(100 * *points) / 100) : blank;
}

}  // namespace warplab::classroom
