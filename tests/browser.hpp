// A real browser, with no window and no network.
#pragma once

#include "base/text.hpp"
#include "support.hpp"

namespace warplab {

inline std::optional<fs::path> find_browser() {
  for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
    if (auto browser = find_program(name)) return browser;
  }
  return std::nullopt;
}

// Opens the page as a file, and returns its markup once its scripts have run.
inline std::string open_in_browser(const fs::path& page, bool dark = false,
                                   const std::string& size = "1400,900") {
  const ScratchFolder profile;
  Command command{
      .arguments = {find_browser().value_or("").string(), "--headless", "--disable-gpu",
                    "--disable-quic", "--no-first-run", "--disable-background-networking",
                    "--disable-component-update", "--disable-sync",
                    "--user-data-dir=" + profile.path().string(), "--window-size=" + size,
                    std::string("--blink-settings=preferredColorScheme=") + (dark ? "0" : "1"),
                    "--virtual-time-budget=5000", "--dump-dom", "file://" + page.string()},
      .limits = {.waiting_seconds = 300}};
  if (geteuid() == 0) command.arguments.insert(command.arguments.begin() + 1, "--no-sandbox");
  return run(command).output;
}

// What a script has written into the page as lines of "name: value".
inline std::map<std::string, std::string> facts_in(const std::string& markup) {
  std::map<std::string, std::string> seen;
  for (const std::string_view line : split_lines(markup)) {
    if (const size_t colon = line.find(": "); colon != std::string_view::npos)
      seen.emplace(line.substr(0, colon), line.substr(colon + 2));
  }
  return seen;
}

}  // namespace warplab
