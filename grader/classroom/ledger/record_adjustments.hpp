// Binds adjustments to people, once, and keeps them in the ledger.
#pragma once

#include "classroom/ledger/people.hpp"

namespace warplab::classroom {

// Replaces the adjustments that came from `file` with its present rows. A row that was there before
// keeps its people. No rows at all remove the adjustments of every file. Throws Fault, which names
// the line.
void record_adjustments(Ledger& ledger, const Directory& directory, const std::string& file,
                        const std::vector<AdjustmentRow>& rows);

// Binds what could not be bound when it was read: a time whose file had not come yet, and the rows
// that an earlier release stored. Throws Fault if an adjustment does not suit its lab.
void settle_adjustments(Ledger& ledger, const Directory& directory, Notices& notices);

}  // namespace warplab::classroom
