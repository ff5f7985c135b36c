// Parses deadlines, and formats times.
#pragma once

#include <ctime>
#include <string>

namespace warplab::classroom {

// Returns the last second that is on time, from "2026-03-01T23:59+01:00" and the like. Throws Fault
// with a sentence about the text, to which the caller adds where it was found.
time_t parse_deadline(const std::string& text);

// "2026-03-01T22:59:00Z"
std::string utc_text(time_t time);

}  // namespace warplab::classroom
