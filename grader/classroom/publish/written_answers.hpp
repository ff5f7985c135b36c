// Gathers the students' written answers for marking, question by question.
#pragma once

#include "classroom/policy/gradebook.hpp"
#include "classroom/publish/output_folder.hpp"

namespace warplab::classroom {

// Writes written/LAB.html, the sheet for its points, and the documents that are not plain text.
// Returns false, and writes nothing, if the lab has neither written points nor written answers.
bool write_written_answers(const Gradebook& book, size_t lab, const Store& store, const Kit& kit,
                           OutputFolder& folder, Notices& notices);

}  // namespace warplab::classroom
