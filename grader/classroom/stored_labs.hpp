// What each student handed in for one lab, and its mark before any policy is applied. The store
// keeps this for each lab, so that a later run needs only the submissions for its own labs.
#pragma once

#include "classroom/answers.hpp"
#include "classroom/roster.hpp"
#include "classroom/term.hpp"

namespace warplab::classroom {

struct GradedLab {
  std::string id;
  std::string title;
  Points points;
  double target = 1;
  std::string skeleton;  // the SHA-256 of the kernel.cu that students start from
  std::string environment_digest;
  GradingEnvironment environment;
  std::optional<time_t> deadline;  // from --due

  // These belong to the present run, and are not stored.
  bool is_selected = false;  // by --labs
  bool is_gradable = false;  // selected, and not frozen by another version of the grader
  LabPolicy policy;

  std::optional<time_t> due() const { return policy.due ? policy.due : deadline; }
  int max_score() const { return points.results + points.synchronisation + points.speed; }
  double max_with_written() const { return max_score() + policy.written_points; }
};

GradedLab graded_lab_of(const Lab& lab, const Store& store);

struct StoredEntry {
  std::string student;
  Person person;
  bool on_roster = false;
  StudentAnswer answer;
};

struct StoredLab {
  GradedLab lab;
  std::vector<StoredEntry> entries;
};

using StoredLabs = std::map<std::string, StoredLab>;  // by lab

// These throw Fault.
StoredLabs load_stored_labs(const Store& store);
void save_stored_lab(const Store& store, const StoredLab& stored_lab);

// Gives a store of format 1 its stored labs, from what that run published. A store of any other
// format is left as it is.
void upgrade_from_format_1(const Store& store, const Kit& kit);

}  // namespace warplab::classroom
