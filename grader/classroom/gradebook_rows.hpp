// Makes a gradebook's rows, one for each student, from the submissions, the roster and earlier
// runs.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// `answers` has an entry for each submission and each selected lab. A lab that is not gradable
// takes its answers from the store. Adds notices for students who are only on the roster, or only
// among the submissions. Returns how many files wait because their lab is not gradable.
size_t add_rows(Gradebook& book, const std::vector<Submitter>& submitters,
                const std::vector<StudentAnswers>& answers, const StoredLabs& stored_labs,
                const std::string& prefix);

StoredLab stored_lab_of(const Gradebook& book, size_t lab);

}  // namespace warplab::classroom
