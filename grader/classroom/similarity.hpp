// Answers that are alike. That is a reason to look, and never changes a score.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Of the instructions of a module's kernels, whatever anything is called or where it stands.
std::string device_code_fingerprint(std::string_view ptx);

// One row for each submission that has an answer of its own to the lab, so one for a team.
std::vector<const Row*> authors_of(const Gradebook& book, size_t lab);

void add_similarity_notices(Gradebook& book);

}  // namespace warplab::classroom
