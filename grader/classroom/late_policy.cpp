#include "classroom/late_policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fault.hpp"
#include "classroom/names.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

constexpr time_t kDay = time_t{24} * 60 * 60;

std::optional<time_t> due_of(const GradedLab& lab, const StudentAnswer& answer) {
  return answer.adjustment.due ? answer.adjustment.due : lab.due();
}

// The last second that is on time.
std::optional<time_t> cutoff_of(const Gradebook& book, std::optional<time_t> due) {
  return due && book.term ? *due + book.term->grace_seconds : due;
}

bool is_dated(const StudentAnswer& answer) { return answer.time && answer.time_source != "file"; }

// Canvas knows of extensions that we do not, so what it calls on time is on time.
std::optional<bool> is_late(const StudentAnswer& answer, std::optional<time_t> cutoff,
                            bool is_own_deadline) {
  if (!cutoff || !is_dated(answer)) return answer.late;
  if (!answer.submitter || answer.submitter->origin != Submitter::kCanvas)
    return answer.time > cutoff;
  return answer.late == true && (!is_own_deadline || answer.time > cutoff);
}

// Returns null unless the latest version is late or cannot be graded.
Version* last_on_time(const Gradebook& book, StudentAnswer& answer, std::optional<time_t> due) {
  const std::optional<time_t> cutoff = cutoff_of(book, due);
  const bool is_absent = answer.status == Status::kMissing || answer.status == Status::kRefused;
  if (!book.term || !cutoff || !(is_absent || is_late(answer, cutoff, true) == true))
    return nullptr;
  const auto found = std::ranges::find_if(
      answer.history, [&](const Version& version) { return version.time <= cutoff; });
  return found == answer.history.end() ? nullptr : &*found;
}

struct Decision {
  Grade grade;
  const Version* version = nullptr;  // the earlier version that counts, if one does
  bool lacks_a_mark = false;         // the last version on time has not been graded
  bool is_unreadable = false;        // the last version on time has no usable file
};

Decision decide(const Gradebook& book, StudentAnswer& answer, std::optional<time_t> due,
                int free_days) {
  Grade latest{.due = due};
  const std::optional<time_t> cutoff = cutoff_of(book, due);
  if (answer.status == Status::kUngraded) return {latest};
  if (answer.status == Status::kGraded) {
    if (book.term && cutoff && is_dated(answer) && is_late(answer, cutoff, true) == true) {
      latest.days_late = static_cast<int>((answer.time.value_or(0) - *cutoff + kDay - 1) / kDay);
      const auto percent = [&](int free) {
        return std::min(100.0, (latest.days_late - free) * book.term->percent_per_day);
      };
      const int free = std::min(latest.days_late, free_days);
      if (answer.mark.score() > 0 && percent(free) < percent(0)) latest.free_days = free;
      latest.penalty_percent = percent(latest.free_days);
    }
    latest.score = std::round(answer.mark.score() * (100 - latest.penalty_percent)) / 100;
  }

  const Version* earlier = last_on_time(book, answer, due);
  if (earlier == nullptr) return {latest};
  if (earlier->is_read && earlier->sha256.empty()) return {.grade = latest, .is_unreadable = true};
  if (!earlier->mark) return {.grade = {.due = due}, .lacks_a_mark = true};
  if (latest.score > earlier->mark->score()) {
    latest.remark = fmt::format("the last version on time, of {}, scores {}",
                                utc_text(earlier->time), earlier->mark->score());
    return {latest};
  }
  const std::string remark =
      latest.score ? fmt::format("the latest version, of {}, is {} late and would score {}",
                                 utc_text(answer.time.value_or(0)),
                                 counted(latest.days_late, "day"), points_text(*latest.score))
                   : "in the latest version, " + answer.reason;
  return {{.score = earlier->mark->score(), .due = due, .remark = remark}, earlier};
}

void use_version(StudentAnswer& answer, const Version& version, const GradedLab& lab) {
  answer.status = Status::kGraded;
  answer.path = kernel_path(lab.id);
  answer.sha256 = version.sha256;
  answer.commit = version.commit;
  answer.time = version.time;
  answer.time_source = "commit";
  answer.late = false;
  answer.mark = version.mark.value_or(Mark{});
}

void apply_to_answer(const Gradebook& book, const GradedLab& lab, const Row& row,
                     StudentAnswer& answer, int& free_days) {
  const Decision decision = decide(book, answer, due_of(lab, answer), free_days);
  answer.grade = decision.grade;
  answer.grade.unadjusted = decide(book, answer, lab.due(), free_days).grade.score;
  answer.late =
      is_late(answer, cutoff_of(book, decision.grade.due), book.term || answer.adjustment.due);
  if (decision.is_unreadable && decision.grade.days_late > 0)
    answer.mark.doubt = "it is late, and its last commit on time has no file that can be read";
  if (decision.version != nullptr) use_version(answer, *decision.version, lab);

  if (answer.adjustment.score) {
    answer.grade.score = answer.adjustment.score;
    answer.grade.free_days = 0;
    answer.grade.penalty_percent = 0;
  } else if (decision.lacks_a_mark && lab.is_gradable) {
    answer.status = Status::kUngraded;
    answer.reason = "its last version on time has no result yet";
  } else if (decision.lacks_a_mark) {
    throw Fault(fmt::format(
        "this deadline needs a version of {}'s answer to {} that was never graded. Grade that lab "
        "again from its repositories{}. The gradebook is as it was",
        row.student, lab.id, lab.is_selected ? ", with --regrade" : ""));
  }
  free_days -= answer.grade.free_days;
}

}  // namespace

std::vector<Version*> selected_versions(const Gradebook& book, const GradedLab& lab,
                                        StudentAnswer& answer) {
  std::vector<Version*> versions = {last_on_time(book, answer, lab.due()),
                                    last_on_time(book, answer, due_of(lab, answer))};
  std::erase(versions, nullptr);
  return versions;
}

void apply_policy(Gradebook& book) {
  std::vector<std::string> undated;
  std::vector<size_t> order(book.labs.size());
  for (Row& row : book.rows) {
    // Free days go to the earliest deadlines.
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](size_t i) { return due_of(book.labs[i], row.answers[i]).value_or(0); });
    int free_days = book.term ? book.term->free_days : 0;
    for (const size_t i : order) {
      StudentAnswer& answer = row.answers[i];
      apply_to_answer(book, book.labs[i], row, answer, free_days);
      const bool is_lateness_unknown =
          !answer.late || (book.term && answer.late == true && !is_dated(answer));
      if (answer.grade.due && !answer.sha256.empty() && is_lateness_unknown &&
          !answer.adjustment.score) {
        undated.push_back(fmt::format(
            "{}, {}{}", row.student, book.labs[i].id,
            answer.late ? ": Canvas says late, but not by how much, so nothing is taken off" : ""));
      }
    }
  }
  book.add_notice("No commit or upload time to hold against the deadline", undated);
}

}  // namespace warplab::classroom
