#include "toolchain/dependencies.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cctype>
#include <set>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

// Returns the names after the colon of a Makefile rule.
std::set<std::string> prerequisites_of(const std::string& rule) {
  const std::string text = replace_all(replace_all(rule, "\\\n", " "), "$$", "$") + "\n";
  std::set<std::string> names;
  std::string name;
  for (size_t i = text.find(':') + 1; i < text.size(); ++i) {
    if (text[i] == '\\' && (text[i + 1] == ' ' || text[i + 1] == '#')) {
      name += text[++i];
    } else if (std::isspace(static_cast<unsigned char>(text[i])) == 0) {
      name += text[i];
    } else if (!name.empty()) {
      names.insert(std::exchange(name, ""));
    }
  }
  return names;
}

}  // namespace

std::optional<Dependencies> read_dependencies(const fs::path& stage) {
  // Each build has a stage of its own, whose path must not reach the key.
  const std::string real_stage = fs::canonical(stage);
  const auto without_stage = [&](std::string text) {
    return replace_all(std::move(text), real_stage, "");
  };

  Dependencies dependencies;
  std::set<std::string> names;
  for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(stage), {})) {
    if (file.extension() == ".ii")
      dependencies.contents += fingerprint(without_stage(read_file(file)));
    if (file.extension() == ".d") names.merge(prerequisites_of(read_file(file)));
  }

  for (const std::string& name : names) {
    std::error_code error;
    const fs::path file = fs::canonical(stage / name, error);
    struct stat status = {};
    if (error || stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    dependencies.changes += fmt::format("{}.{}\n", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    dependencies.contents +=
        fmt::format("\n{} {} {}", name, without_stage(file), fingerprint(read_file(file)));
  }
  return dependencies;
}

}  // namespace warplab
