// Parses and formats times.
#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace warplab::classroom {

constexpr time_t kSecondsOfADay = time_t{24} * 60 * 60;

// Which second a text stands for when it fits several: a minute without its seconds, or an hour
// that the clocks repeat. A deadline takes the last, and the time of a submission the first.
enum class Instant : uint8_t { kFirst, kLast };

// Reads "2026-03-01T23:59+01:00", "1 March 2026 23:59 Europe/Berlin" and the like. A text with
// neither an offset nor a zone is in `zone`, unless that is empty. Throws Fault with a sentence
// about the text, to which the caller adds where it was found. It briefly sets TZ for a named
// zone, so no other thread may be at work.
time_t parse_time(const std::string& text, Instant instant, const std::string& zone = "");

// Throws Fault unless this machine knows a time zone of that name, such as "Europe/Berlin".
void check_time_zone(const std::string& zone);

// "2026-03-01T22:59:00Z"
std::string utc_text(time_t time);

}  // namespace warplab::classroom
