// What people are called in the gradebook, in messages and in the names of files.
#pragma once

#include "classroom/ledger/ledger.hpp"

namespace warplab::classroom {

// The login, or else the email address, the id or the name.
std::string first_identifier(const Identity& who);

// "Ann Lee (ann, ann@example.edu)"
std::string describe_identity(const Identity& who);

// Returns a unique name for each person who belongs in the gradebook: those on the last roster, and
// those who have any work, adjustment or mark.
std::map<PersonId, std::string> labels_of(const Ledger& ledger);

// Gives a file stem to each of those who has none yet.
void name_files(Ledger& ledger);

}  // namespace warplab::classroom
