// Writes the students' feedback, and packs it for the way back. It starts with the score that
// counts, and names none of the instructor's paths.
#pragma once

#include "classroom/policy/gradebook.hpp"
#include "classroom/publish/output_folder.hpp"

namespace warplab::classroom {

// Writes feedback/, and return/ with the archives for Canvas and Moodle and the repositories'
// files.
void write_feedback(const Gradebook& book, const Store& store, OutputFolder& folder,
                    Notices& notices);

}  // namespace warplab::classroom
