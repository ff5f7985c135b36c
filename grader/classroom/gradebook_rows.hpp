// One row a student, from the submissions, the roster and the sheets of earlier runs.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// `answers` has one for each submission and each lab that this run names. A lab that is not open
// takes its answers from its sheet. Notes who is on only one side. Returns how many files wait
// because their lab is not open.
size_t add_rows(Gradebook& book, const std::vector<Submitter>& submitters,
                const std::vector<StudentAnswers>& answers, const StoredLabs& stored_labs,
                const std::string& prefix);

StoredLab stored_lab_of(const Gradebook& book, size_t lab);

}  // namespace warplab::classroom
