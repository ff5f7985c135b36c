// Writes a gradebook's files into the output folder, and records its marks as published.
#pragma once

#include "classroom/ledger/store.hpp"
#include "classroom/publish/exports.hpp"

namespace warplab::classroom {

// `book` is that of `ledger`, which this saves. Returns the names of the files and folders.
std::set<std::string> publish(const Gradebook& book, Ledger& ledger, const Destination& destination,
                              const Store& store, const Kit& kit, Notices& notices);

}  // namespace warplab::classroom
