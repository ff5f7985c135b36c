#include "grade/run/ptx_lines.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "simulator/decode/program.hpp"

namespace warplab {

std::map<SourceLine, std::string> ptx_by_line(const SimulatorBuild& build,
                                              const std::vector<sim::LaunchCost>& launches) {
  constexpr size_t kMostBytesOfALine = 4000;
  std::map<SourceLine, std::string> by_line;
  for (const std::string& text : build.optimised_ptx) {
    const ptx::Module module = ptx::parse(text);
    const std::vector<std::string_view> lines = split_lines(text);
    std::map<uint32_t, std::string> own_files;
    for (const auto& [number, path] : module.files) {
      if (const std::optional<std::string> name = build.name_source(path))
        own_files[number] = *name;
    }
    for (const ptx::Function& function : module.functions) {
      if (std::ranges::count(launches, sim::source_name(function.name), &sim::LaunchCost::kernel) ==
          0)
        continue;
      SourceLine place;
      int shown = 0;
      for (const ptx::Statement& statement : function.statements) {
        if (const auto file = own_files.find(statement.location.file); file != own_files.end())
          place = {file->second, static_cast<int>(statement.location.line)};
        std::string& listing = by_line[place];
        if (std::exchange(shown, statement.line_in_ptx) == statement.line_in_ptx ||
            listing.size() > kMostBytesOfALine)
          continue;
        const std::string_view line = lines[statement.line_in_ptx - 1];
        listing +=
            replace_all(std::string(line.substr(line.find_first_not_of(" \t"))), "\t", "") + "\n";
        if (listing.size() > kMostBytesOfALine) listing += "...\n";
      }
    }
  }
  return by_line;
}

}  // namespace warplab
