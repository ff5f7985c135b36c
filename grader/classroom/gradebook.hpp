// What grading a class yields. Its writers only read this.
#pragma once

#include "classroom/answers.hpp"
#include "classroom/matching.hpp"

namespace warplab::classroom {

struct Row {
  std::string student;           // unique
  Person person;                 // from the roster, or as far as the submission tells
  std::optional<Sender> sender;  // nothing if nothing came
  std::string matched_by;        // empty unless both sides have the student
  bool on_roster = false;
  Answers answers;
  std::string feedback_file;

  // Nothing if no lab has a grade, or one is still owed.
  std::optional<int> score() const;
  std::optional<bool> late() const;
  bool has(Status status) const;
};

// Things of one kind that the instructor should see.
struct Notice {
  std::string title;
  std::vector<std::string> lines;
};

struct Gradebook {
  std::vector<Lab> labs;
  std::vector<std::string> editions;  // one for each lab
  Conditions conditions;
  std::optional<time_t> deadline;
  std::vector<Row> rows;
  std::vector<Notice> notices;
  std::string assignment;  // if the platforms get one column for the total, its title
  std::vector<std::string> roster_columns;

  int max_score() const;
  void add_notice(const std::string& title, const std::vector<std::string>& lines);
};

int max_score(const Lab& lab);

// One row a student, from either side, in the order of their names. Notes who is on only one.
void add_rows(Gradebook& book, const std::vector<Submission>& submissions,
              std::vector<Answers> answers, const Roster& roster, const std::string& prefix);

// Notes the answers that have no grade, a doubtful one, or a twin.
void add_answer_notices(Gradebook& book);

// Notes how the scores differ from those published, and brings `published` up to date.
void add_changes(Gradebook& book, Published& published);

}  // namespace warplab::classroom
