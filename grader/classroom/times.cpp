#include "classroom/times.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <optional>
#include <set>

#include "base/fault.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/variables.hpp"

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

// Returns the times at which the zone's clocks show `clock`: none, one or two. The C library is
// the one reader of the system's zones that needs no shared library, and it takes them from TZ.
std::set<time_t> times_showing(time_t clock, const std::string& zone) {
  check_time_zone(zone);
  const std::string earlier = variable_or("TZ");
  setenv("TZ", zone.c_str(), 1);
  tzset();
  const auto offset_at = [](time_t time) {
    tm parts{};
    return localtime_r(&time, &parts) == nullptr ? 0 : parts.tm_gmtoff;
  };
  std::set<time_t> times;
  for (const time_t near : {clock - kSecondsOfADay, clock + kSecondsOfADay}) {
    const time_t time = clock - offset_at(near);
    if (time + offset_at(time) == clock) times.insert(time);
  }
  earlier.empty() ? unsetenv("TZ") : setenv("TZ", earlier.c_str(), 1);
  tzset();
  return times;
}

}  // namespace

void check_time_zone(const std::string& zone) {
  const fs::path folder = variable_or("TZDIR", "/usr/share/zoneinfo");
  if (zone == "UTC" || read_source_or_empty(folder / zone).starts_with("TZif")) return;
  throw Fault(fmt::format("there is no time zone '{}' in {}. {}", one_line(zone), folder.string(),
                          fs::exists(folder / "Europe") ? "Name one such as Europe/Berlin"
                                                        : "Install the package tzdata"));
}

time_t parse_time(const std::string& text, Instant instant, const std::string& zone) {
  const auto refusal = [&](std::string_view cause) {
    return Fault(
        fmt::format("'{}' {}. Write a date, a time, and an offset from UTC or a time zone, as in "
                    "2026-03-01T23:59+01:00 or \"2026-03-01 23:59 Europe/Berlin\"",
                    one_line(text), cause));
  };
  const char* rest = text.c_str();
  tm parts{};
  if (!take(rest, parts,
            {"%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y",
             "%a, %d %b %Y", "%a, %b %d, %Y"})) {
    throw refusal(take(rest, parts, {"%m/%d/%y", "%d/%m/%y", "%m/%d/%Y", "%d/%m/%Y"})
                      ? "could have its day or its month first"
                      : "does not start with a date that has a year of four digits");
  }
  take(rest, parts, {"T", ","});
  const auto format = take(rest, parts, {" %I:%M:%S %p", " %I:%M %p", " %H:%M:%S", " %H:%M"});
  if (!format) throw refusal("has no time of day");
  if (instant == Instant::kLast && format->find("%S") == std::string_view::npos) parts.tm_sec = 59;
  if (*rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
  const bool has_offset =
      take(rest, parts, {" %z", " UTC%z", " GMT%z", " UTC", " GMT"}).has_value();
  const std::string named = one_line(rest);

  const long offset = parts.tm_gmtoff;
  const int day = parts.tm_mday;
  const time_t clock = timegm(&parts);
  if (parts.tm_mday != day) throw refusal("is a day that does not exist");
  if (has_offset && named.empty()) return clock - offset;
  // An abbreviation such as CST may mean several zones.
  if (has_offset || (named.empty() ? zone.empty() : named.find('/') == std::string::npos))
    throw refusal("does not end in an offset from UTC or a time zone");
  const std::set<time_t> times = times_showing(clock, named.empty() ? zone : named);
  if (times.empty()) throw refusal("is in an hour that the clocks skip");
  return instant == Instant::kFirst ? *times.begin() : *times.rbegin();
}

std::string utc_text(time_t time) {
  tm parts{};
  if (gmtime_r(&time, &parts) == nullptr) return "";
  std::array<char, 64> text{};
  return {text.data(), strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace warplab::classroom
