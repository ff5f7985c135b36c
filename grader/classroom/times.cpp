#include "classroom/times.hpp"

#include <fmt/core.h>

#include <array>

#include "classroom/names.hpp"
#include "system/fault.hpp"

namespace warplab::classroom {

time_t parse_deadline(const std::string& text) {
  for (const std::string_view format :
       {"%Y-%m-%dT%H:%M:%S %z", "%Y-%m-%d %H:%M:%S %z", "%Y-%m-%dT%H:%M %z", "%Y-%m-%d %H:%M %z"}) {
    tm parts{};
    const char* rest = strptime(text.c_str(), std::string(format).c_str(), &parts);
    if (rest == nullptr || *rest != '\0' || !is_number(text.substr(0, 4))) continue;
    if (format.find("%S") == std::string_view::npos) parts.tm_sec = 59;
    const long offset = parts.tm_gmtoff;
    const int day = parts.tm_mday;
    const time_t time = timegm(&parts);
    if (parts.tm_mday == day) return time - offset;  // timegm turns 30 February into March
  }
  throw Fault(
      fmt::format("--due: '{}' is not a date with a time and its offset from UTC, such as "
                  "2026-03-01T23:59+01:00 or 2026-03-01T22:59Z",
                  one_line(text)));
}

std::string utc_text(time_t time) {
  tm parts{};
  if (gmtime_r(&time, &parts) == nullptr) return "";
  std::array<char, 64> text{};
  return {text.data(), strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace warplab::classroom
