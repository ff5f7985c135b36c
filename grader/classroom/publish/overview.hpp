// The instructor's overview of a class: one HTML page, with links to each student's feedback.
#pragma once

#include "classroom/notices.hpp"
#include "classroom/policy/gradebook.hpp"

namespace warplab::classroom {

std::string overview_html(const Gradebook& book, const Ledger& ledger, const Notices& notices,
                          const std::set<std::string>& labs_with_written);

}  // namespace warplab::classroom
