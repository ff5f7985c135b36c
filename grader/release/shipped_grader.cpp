#include "release/shipped_grader.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "base/archives.hpp"
#include "base/fault.hpp"
#include "release/allow_list.hpp"

namespace warplab {
namespace {

#ifdef WARPLAB_PACKAGED
constexpr bool kIsPackaged = true;
#else
constexpr bool kIsPackaged = false;
#endif

struct GraderBuild {
  std::string program;
  std::string runtime_library;
};

using GraderBuilds = std::map<std::string, GraderBuild>;  // by processor

// A package has one folder, whose name ends in its processor.
GraderBuilds read_package(const fs::path& file, const FileTree& sources) {
  FileTree files = read_tar_gz(file);
  const fs::path top = files.empty() ? fs::path() : *files.begin()->first.begin();
  const GraderBuild build{files[top / "bin/warplab"].bytes,
                          files[top / "lib/warplab/libwarplab_runtime.a"].bytes};
  if (build.program.empty() || build.runtime_library.empty())
    throw Fault(file.string() + " does not come from `warplab package`");
  for (const auto& [name, source] : sources) {
    const auto packed = files.find(top / "share/warplab" / name);
    if (packed != files.end() && packed->second.bytes != source.bytes)
      throw Fault(fmt::format("{} was built from another {}", file.string(), name.string()));
  }
  return {{top.string().substr(top.string().rfind('-') + 1), build}};
}

std::string own_processor() {
  utsname machine{};
  uname(&machine);
  return machine.machine;
}

}  // namespace

fs::path package_path(const Kit& kit, const std::string& processor) {
  return kit.root / "dist" / fmt::format("warplab-{}-{}.tar.gz", WARPLAB_VERSION, processor);
}

ShippedGrader ship_grader(const Kit& kit, const std::vector<std::string>& packages) {
  ShippedGrader shipped;
  FileTree sources = grader_sources(kit);
  GraderBuilds builds;
  for (const std::string& package : packages) builds.merge(read_package(package, sources));
  for (const std::string processor : kProcessors) {
    if (!packages.empty() || !fs::exists(package_path(kit, processor))) continue;
    try {
      builds.merge(read_package(package_path(kit, processor), sources));
    } catch (const Fault& fault) {
      shipped.warnings.push_back(fmt::format("{}, so it is left out", fault.what()));
    }
  }

  const std::string own = own_processor();
  shipped.suits_any_x86 = builds.contains("x86_64") || (kIsPackaged && own == "x86_64");
  if (!builds.contains(own)) {
    builds[own] = {read_file("/proc/self/exe"), read_file(kit.runtime_library)};
    if (!kIsPackaged) {
      shipped.warnings.push_back(fmt::format(
          "this machine's own grader is shipped, so {0} machines with an older Linux than this "
          "one, or without its libraries, will have to compile theirs. `warplab package {0}` "
          "spares them that",
          own));
    }
  }
  for (const std::string processor : kProcessors) {
    if (builds.contains(processor)) continue;
    shipped.warnings.push_back(fmt::format(
        "{0} machines will have to compile the grader. `warplab package {0}` spares them that",
        processor));
  }

  for (const auto& [processor, build] : builds) {
    shipped.files["grader/" + processor + ".tar.gz"] = {
        to_tar_gz({{"grader/cli/warplab", {build.program, true}},
                   {"common/runtime/libwarplab_runtime.a", {build.runtime_library}}})};
  }
  FileTree packed;
  for (auto& [name, file] : sources)
    (is_inside(name, "common/include") ? shipped.files : packed)[name] = std::move(file);
  shipped.files["grader/source.tar.gz"] = {to_tar_gz(packed)};
  return shipped;
}

}  // namespace warplab
