// Compares a gradebook with the one that was published before, and lists what needs a person.
#pragma once

#include "classroom/notices.hpp"
#include "classroom/policy/gradebook.hpp"

namespace warplab::classroom {

struct Change {
  std::string text;  // "ann, 02-tree-reduction: 20 -> 100 (new work)"
  bool was_blank = false;
  bool lacks_a_report = false;
};

std::vector<Change> changes_in(const Gradebook& book, bool is_rematch);

void add_mark_notices(const Gradebook& book, Notices& notices);

// "extended to 2026-03-20T12:00:00Z", "score set to 60" and the like, without the reason.
std::string adjustment_in_words(const AdjustmentRow& row);

// Returns a student for each submission whose answer to the lab differs from the skeleton. A team
// counts once.
std::vector<const Student*> authors_of(const Gradebook& book, size_t lab);

}  // namespace warplab::classroom
