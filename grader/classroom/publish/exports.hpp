// A gradebook as CSV: for people, and for the platforms to import.
#pragma once

#include "classroom/notices.hpp"
#include "classroom/policy/gradebook.hpp"

namespace warplab::classroom {

std::string gradebook_csv(const Gradebook& book);  // one row for each student
std::string details_csv(const Gradebook& book);    // one row for each student and lab

// What this run knows of the platform that the grades go to.
struct Destination {
  Roster roster;
  std::string assignment;  // if the platforms get one column for the total, its title
};

// These leave out the students whom the platform could not identify, and return "" if none is left.
std::string canvas_csv(const Gradebook& book, const Destination& destination);
std::string moodle_csv(const Gradebook& book, const Destination& destination, Notices& notices);
std::string moodle_worksheet_csv(const Gradebook& book, const Destination& destination);

}  // namespace warplab::classroom
