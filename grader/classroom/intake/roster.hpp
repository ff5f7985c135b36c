// Reads a class's roster, as a platform exports it or as a person types it.
#pragma once

#include <map>
#include <vector>

#include "base/files.hpp"

namespace warplab::classroom {

// Who somebody is. A field that is not known is empty.
struct Identity {
  std::string name;
  std::string login;  // the one that names a repository
  std::string id;     // the institution's
  std::string email;
  std::string section;
  std::string canvas_id;
  std::string sis_login;  // Canvas's name for the username
  std::string username;   // at the institution, so not a GitHub login

  bool operator==(const Identity&) const = default;
};

struct RosterEntry {
  Identity who;
  std::string participant;  // Moodle's number, for one assignment
  std::string group;        // the team, if work is handed in by teams
  std::string formerly;     // another login, email or id, or what the gradebook has called them
  // A Moodle worksheet's "Last modified (submission)" and "Last modified (grade)", as they stand.
  std::string submitted_at;
  std::string graded_at;
};

struct Roster {
  std::vector<RosterEntry> entries;
  std::vector<std::string> columns;
  std::map<std::string, double> points_possible = {};  // of Canvas's columns, by title
  double maximum_grade = 0;                            // of a Moodle worksheet
};

// Throws Fault, naming the file, the row and the cause.
Roster read_roster(const fs::path& file, const std::string& encoding = "UTF-8");

}  // namespace warplab::classroom
