// Finds answers that are alike. The instructor is told, and no score changes.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Covers the instructions of a module's kernels, and ignores names and the order of the functions.
// Returns "" if the PTX cannot be parsed.
std::string device_code_fingerprint(std::string_view ptx);

// Returns a row for each submission whose answer to the lab differs from the skeleton. A team
// counts once.
std::vector<const Row*> authors_of(const Gradebook& book, size_t lab);

void add_similarity_notices(Gradebook& book);

}  // namespace warplab::classroom
