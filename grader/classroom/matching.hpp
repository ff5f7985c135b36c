// Matches submissions to the roster. An ambiguous submission is left unmatched, with the reason.
#pragma once

#include <optional>

#include "classroom/roster.hpp"
#include "classroom/submitter.hpp"

namespace warplab::classroom {

struct Member {
  size_t person = 0;
  std::string by;  // "login", "id", "name" or "team"
};

struct Match {
  std::vector<Member> members;  // who get the mark
  std::string doubt;            // why a likely person was not taken, or deserves a second look
};

// Returns the text before the login in the repositories' names, such as "lab2-", or "" if it is not
// certain. `source` is the folder that holds them.
std::string infer_prefix(const std::vector<Submitter>& submitters, const Roster& roster,
                         const fs::path& source);

// A folder's name without the prefix.
std::string login_of(const Submitter& submitter, const std::string& prefix);

// Returns a match for each submitter.
std::vector<Match> match(const std::vector<Submitter>& submitters, const Roster& roster,
                         const std::string& prefix);

}  // namespace warplab::classroom
