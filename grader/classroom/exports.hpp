// A gradebook as CSV: for people, and for the platforms to import.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

std::string gradebook_csv(const Gradebook& book);  // one row for each student
std::string details_csv(const Gradebook& book);    // one row for each student and lab

// These leave out the students whom the platform could not identify, and return "" if none is left.
std::string canvas_csv(const Gradebook& book);
std::string moodle_csv(const Gradebook& book);
std::string moodle_worksheet_csv(const Gradebook& book);

Notice left_out_of_moodle(const Gradebook& book);

}  // namespace warplab::classroom
