// Adds what a download holds to the ledger. Reading the same download again adds nothing.
#pragma once

#include "classroom/ledger/people.hpp"

namespace warplab::classroom {

struct NewWork {
  Download download;
  std::vector<std::string> labs;
  std::vector<std::vector<Answer>> answers;  // for each delivery and lab
  std::string source;                        // the download's path, relative to the output folder
  std::string prefix;
  time_t now = 0;
  // Moodle's "Last modified (submission)" for each person, and the time zone that it is in.
  std::map<PersonId, std::string> worksheet_times = {};
  std::string time_zone = {};
  bool has_roster = false;
  bool rematch = false;  // gives these senders' earlier work to whoever matches them now
};

// Throws Fault if it is unclear whose work something is, or which of two files is the later.
void record_work(Ledger& ledger, Directory& directory, const NewWork& work, Notices& notices);

}  // namespace warplab::classroom
