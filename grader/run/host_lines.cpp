#include "run/host_lines.hpp"

#include <fmt/core.h>

#include <charconv>
#include <sstream>

#include "sandbox/process.hpp"

namespace warplab {
namespace {

// Each look-up starts a process, and the program chooses how many there are to make.
constexpr size_t kMostLookUps = 200;

std::optional<SourceLine> look_up(const SimulatorBuild& build, const sim::HostCall& call) {
  Command command{.arguments = {"addr2line", "--inlines", "--exe", build.executable.string()},
                  .limits = {.cpu_seconds = 10,
                             .waiting_seconds = 60,
                             .memory_bytes = uint64_t{2} << 30,
                             .output_bytes = 1 << 20}};
  if (call[0] == 0) return std::nullopt;
  for (const uint64_t address : call) {
    if (address != 0) command.arguments.push_back(fmt::format("{:#x}", address));
  }

  std::istringstream frames(run(command).output);
  for (std::string frame; std::getline(frames, frame);) {
    const size_t colon = frame.rfind(':');
    int line = 0;
    if (colon != std::string::npos)
      std::from_chars(&frame[colon + 1], frame.data() + frame.size(), line);
    if (line <= 0) continue;
    if (const std::optional<std::string> name = build.name_source(frame.substr(0, colon)))
      return SourceLine{*name, line};
  }
  return std::nullopt;
}

}  // namespace

sim::HostLocator make_host_locator(const SimulatorBuild& build) {
  auto known = std::make_shared<std::map<sim::HostCall, std::optional<SourceLine>>>();
  return [&build, known](const sim::HostCall& call) -> std::optional<SourceLine> {
    if (const auto found = known->find(call); found != known->end()) return found->second;
    if (known->size() == kMostLookUps) return std::nullopt;
    return (*known)[call] = look_up(build, call);
  };
}

}  // namespace warplab
