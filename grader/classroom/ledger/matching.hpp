// Decides whose work each delivery of a download is.
#pragma once

#include "classroom/ledger/people.hpp"

namespace warplab::classroom {

struct Match {
  std::optional<PersonId> individual;  // the person whom the sender's name or number means
  MatchedBy by = MatchedBy::kNothing;
  std::string team;    // as letters_and_digits gives its name
  People members;      // of that team
  std::string caveat;  // why a likely person was not taken, or deserves a second look

  Owners owners() const;
};

// Returns the text before the login in the repositories' names, such as "lab2-", or "" if it is not
// certain. `source` is the folder that holds them.
std::string infer_prefix(const Download& download, const Ledger& ledger, const Directory& directory,
                         const fs::path& source);

// A folder's name without the prefix.
std::string login_of(const Sender& sender, const std::string& prefix);

// Returns a match for each delivery, which is empty if nobody fits. Throws Fault if several do.
std::vector<Match> match_deliveries(const Download& download, const Ledger& ledger,
                                    Directory& directory, const std::string& lab,
                                    const std::string& prefix);

}  // namespace warplab::classroom
