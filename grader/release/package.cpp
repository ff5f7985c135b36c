#include "release/package.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/paths.hpp"
#include "base/sandbox/process.hpp"
#include "base/text.hpp"
#include "grade/report/console.hpp"
#include "release/shipped_grader.hpp"

namespace warplab {

ExitStatus build_packages(const PackageRequest& request) {
  const Kit kit = find_kit();
  const fs::path script = kit.root / "packaging/build";
  if (!fs::exists(script)) throw Fault("packages are made in the instructor's checkout of the kit");
  std::vector<std::string> processors = request.processors;
  if (processors.empty()) processors.assign(kProcessors.begin(), kProcessors.end());
  for (const std::string& processor : processors) {
    if (std::ranges::count(kProcessors, processor) == 0)
      throw Fault(fmt::format("the processors are {}, not '{}'", join_with(kProcessors, " and "),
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
  return ExitStatus::kSuccess;
}

}  // namespace warplab
