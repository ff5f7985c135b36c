// The gradebook: every student's answers and scores. The exports and pages are made from it alone.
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
  // If nothing was handed in, this returns the first answer, which has no submitter.
  const StudentAnswer& last_handed_in() const;
  std::string feedback_file(std::string_view extension) const;
};

// A titled list of things that the instructor should look at.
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

  // The total is weighted, and includes the written answers. There is none if no lab has a grade,
  // or if one is still ungraded.
  std::optional<double> total(const Row& row, bool selected_labs_only = false) const;
  double max_total(bool selected_labs_only = false) const;

  // Returns the environment of the first gradable lab, or else of the first selected one.
  const GradingEnvironment& environment() const;
  void add_notice(const std::string& title, const std::vector<std::string>& lines);
};

// Adds the lab's score to that of its written answers. Returns nothing if it has neither.
std::optional<double> with_written(const StudentAnswer& answer);

// Adds notices for the answers that have no grade, or a doubtful one.
void add_answer_notices(Gradebook& book);

// Adds notices for the scores that differ from those published, and brings `published` up to date.
void add_changes(Gradebook& book, Published& published);

}  // namespace warplab::classroom
