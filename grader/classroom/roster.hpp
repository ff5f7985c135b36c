// Reads a class's roster, as a platform exports it or as a person types it.
#pragma once

#include <map>
#include <vector>

#include "base/files.hpp"

namespace warplab::classroom {

// A field that the roster does not give is empty.
struct Person {
  std::string name;
  std::string login;  // the login that names a repository
  std::string id;     // the institution's
  std::string email;
  std::string section;
  std::string canvas_id;
  std::string sis_login;
  std::string username;     // at the institution, so not a GitHub login
  std::string participant;  // Moodle's number, for one assignment
  std::string graded_at;    // a Moodle worksheet's "Last modified (grade)"
  std::string group;        // the team, if work is handed in by teams

  bool operator==(const Person&) const = default;
};

struct Roster {
  std::vector<Person> people;
  std::vector<std::string> columns;
  std::map<std::string, double> points_possible = {};  // of Canvas's columns, by title
  double maximum_grade = 0;                            // of a Moodle worksheet
};

// Throws Fault, naming the file, the row and the cause.
Roster read_roster(const fs::path& file);

}  // namespace warplab::classroom
