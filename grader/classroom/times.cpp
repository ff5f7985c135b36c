#include "classroom/times.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <optional>

#include "base/fault.hpp"
#include "classroom/names.hpp"

namespace warplab::classroom {

namespace {

// Parses the front of `text` with the first strptime format that fits, and returns that format.
std::optional<std::string_view> take(const char*& text, tm& parts,
                                     std::initializer_list<const char*> formats) {
  for (const char* format : formats) {
    tm tried = parts;
    const char* rest = strptime(text, format, &tried);
    if (rest == nullptr || tried.tm_year < 70) continue;
    text = rest;
    parts = tried;
    return format;
  }
  return std::nullopt;
}

}  // namespace

time_t parse_deadline(const std::string& text) {
  const auto refusal = [&](std::string_view cause) {
    return Fault(
        fmt::format("'{}' {}. Write a date with a time and its offset from UTC, such as "
                    "2026-03-01T23:59+01:00 or 2026-03-01T22:59Z",
                    one_line(text), cause));
  };
  const char* rest = text.c_str();
  tm parts{};
  if (!take(
          rest, parts,
          {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"})) {
    throw refusal(take(rest, parts, {"%m/%d/%y", "%d/%m/%y", "%m/%d/%Y", "%d/%m/%Y"})
                      ? "could have its day or its month first"
                      : "does not start with a date that has a year of four digits");
  }
  take(rest, parts, {"T", ","});
  const auto clock = take(rest, parts, {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M"});
  if (!clock) throw refusal("has no time of day");
  if (clock->find("%S") == std::string_view::npos) parts.tm_sec = 59;
  if (*rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
  if (!take(rest, parts, {" %z", " UTC%z", " GMT%z", " UTC", " GMT"}) || *rest != '\0')
    throw refusal("does not end in an offset from UTC");

  const long offset = parts.tm_gmtoff;
  const int day = parts.tm_mday;
  const time_t time = timegm(&parts);
  if (parts.tm_mday != day) throw refusal("is a day that does not exist");
  return time - offset;
}

std::string utc_text(time_t time) {
  tm parts{};
  if (gmtime_r(&time, &parts) == nullptr) return "";
  std::array<char, 64> text{};
  return {text.data(), strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace warplab::classroom
