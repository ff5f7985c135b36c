#include "grade/run/host_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>

#include "base/sandbox/process.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

// Each look-up starts a process, and the program chooses how many there are to make.
constexpr size_t kMostLookUps = 200;

struct Frame {
  std::optional<SourceLine> line;
  std::string variable;
};

// In `cudaMalloc((void**)&sums, bytes)` that is "sums". Only a message rests on this guess.
std::string allocated_variable(const std::string& path, int line) {
  const std::string source = read_source_or_empty(path);
  const std::vector<std::string_view> lines = split_lines(source);
  if (static_cast<size_t>(line) > lines.size()) return "";

  std::string_view text = lines[line - 1];
  const size_t call = text.find("Malloc");
  if (call == std::string::npos || call != text.rfind("Malloc")) return "";
  text = text.substr(call, text.find(',', call) - call);
  if (text.find('&') == std::string::npos) return "";
  text.remove_prefix(text.find('&') + 1);
  text = text.substr(0, text.find_first_of(") "));
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  return std::all_of(text.begin(), text.end(), in_name) ? std::string(text) : "";
}

Frame look_up(const SimulatorBuild& build, const sim::HostCall& call) {
  Command command{.arguments = {"addr2line", "--inlines", "--exe", build.executable.string()},
                  .role = Command::kCompiler,
                  .limits = {.cpu_seconds = 10,
                             .waiting_seconds = 60,
                             .memory_bytes = uint64_t{2} << 30,
                             .output_bytes = 1 << 20},
                  .readable = {build.executable}};
  if (call[0] == 0) return {};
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
    const std::string path = frame.substr(0, colon);
    // `path` lies in the build's temporary folder, which is gone, so the source is read by `name`.
    if (const std::optional<std::string> name = build.name_source(path))
      return {SourceLine{*name, line}, build.program_folder ? allocated_variable(*name, line) : ""};
  }
  return {};
}

}  // namespace

sim::HostLocator make_host_locator(const SimulatorBuild& build) {
  const auto frame_of = [&build, known = std::make_shared<std::map<sim::HostCall, Frame>>()](
                            const sim::HostCall& call) -> Frame {
    if (const auto found = known->find(call); found != known->end()) return found->second;
    if (known->size() == kMostLookUps) return {};
    return (*known)[call] = look_up(build, call);
  };
  return {[frame_of](const sim::HostCall& call) { return frame_of(call).line; },
          [frame_of](const sim::HostCall& call) { return frame_of(call).variable; }};
}

}  // namespace warplab
