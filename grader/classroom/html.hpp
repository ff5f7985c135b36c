// The building blocks of a class's HTML pages. The pages load nothing from the network.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

using Values = std::map<std::string, std::string>;

// Fills in one of the fragments in class_parts.html. `text` is escaped, and `markup` is not.
std::string html_fragment(std::string_view name, Values text, Values markup = {});

std::string html_page(const std::string& title, const std::string& subtitle,
                      const std::string& body);

// "Race in shared memory", from a kind of finding or "slow".
std::string mistake_in_words(const std::string& kind);

// Why the answer has less than full marks, in words; empty if it has them.
std::string first_cause(const StudentAnswer& answer, const GradedLab& lab);

}  // namespace warplab::classroom
