// Enters labs, and the results of their stored reports, in the ledger.
#pragma once

#include "classroom/ledger/store.hpp"

namespace warplab::classroom {

// Sets the record's title, points, target and skeleton.
void describe_lab(LabRecord& record, const Lab& lab, const Store& store);

// The ledger's labs, and then the kit's others.
std::vector<std::string> known_labs(const Ledger& ledger, const Kit& kit);

// Returns the file's report in the lab's edition, with its speed scored against the lab's target.
std::optional<StoredReport> report_of(const LabRecord& lab, const std::string& sha256,
                                      const Store& store);

// Does nothing if the file already has a result, or has no report.
void enter_result(LabRecord& lab, const std::string& sha256, const Store& store);

}  // namespace warplab::classroom
