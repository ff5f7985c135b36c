// warplab package
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/setup.hpp"
#include "release/shipped_grader.hpp"
#include "sandbox/process.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

int package(std::vector<std::string> processors) {
  const Kit kit = find_kit();
  const fs::path script = kit.root / "packaging/build";
  if (!fs::exists(script)) throw Fault("packages are made in the instructor's checkout of the kit");
  if (processors.empty()) processors.assign(kProcessors.begin(), kProcessors.end());
  for (const std::string& processor : processors) {
    if (std::ranges::count(kProcessors, processor) == 0)
      throw Fault(fmt::format("the processors are {}, not '{}'", fmt::join(kProcessors, " and "),
                              processor));
  }
  for (const std::string& processor : processors) {
    const fs::path archive = package_path(kit, processor);
    make_folders(archive.parent_path());
    if (!run({.arguments = {"bash", script, processor, WARPLAB_VERSION, archive},
              .shares_terminal = true})
             .succeeded()) {
      throw Fault("cannot make the package for " + processor);
    }
    print(stdout, fmt::format("wrote {}\n", for_display(archive).string()));
  }
  return kSuccess;
}

}  // namespace

Subcommand package_command() {
  const auto processors = std::make_shared<std::vector<std::string>>();
  return {"package",
          "Build the grader for students' machines, into dist/",
          {{"PROCESSOR", processors.get(), "x86_64 or aarch64 (default: both)"}},
          [processors] { return package(*processors); }};
}

}  // namespace warplab
