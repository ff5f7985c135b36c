// What grading a class yields. Its writers only read this.
#pragma once

#include "classroom/stored_labs.hpp"

namespace warplab::classroom {

struct Row {
  std::string student;  // unique
  Person person;        // from the roster, or as far as the submission tells
  bool on_roster = false;
  StudentAnswers answers;  // one for each of the gradebook's labs
  std::string file_stem;   // unique, and safe in a path or a link

  std::optional<bool> late() const;
  bool has(Status status) const;
  const StudentAnswer& last_handed_in() const;  // or else the first, which has no sender
  std::string feedback_file(std::string_view extension) const;
};

// Things of one kind that the instructor should see.
struct Notice {
  std::string title;
  std::vector<std::string> lines;
};

struct Gradebook {
  std::vector<GradedLab> labs;
  std::vector<Row> rows;
  std::vector<Notice> notices;
  std::optional<Term> term;
  Roster roster;
  std::string assignment;  // if the platforms get one column for the total, its title

  // Weighted, with the written answers. Nothing if no lab has a grade, or one is still owed.
  std::optional<double> total(const Row& row, bool selected_labs_only = false) const;
  double max_total(bool selected_labs_only = false) const;

  const Conditions& conditions() const;  // of the first lab that this run names
  void add_notice(const std::string& title, const std::vector<std::string>& lines);
};

// The lab's score and that of its written answers, if there is either.
std::optional<double> with_written(const StudentAnswer& answer);

// Notes the answers that have no grade, or a doubtful one.
void add_answer_notices(Gradebook& book);

// Notes how the scores differ from those published, and brings `published` up to date.
void add_changes(Gradebook& book, Published& published);

}  // namespace warplab::classroom
