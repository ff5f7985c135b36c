#include "base/sandbox/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace warplab {
namespace {

// These choose the card and find its driver.
constexpr std::array<std::string_view, 6> kGpuVariables = {
    "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",    "CUDA_MPS_PIPE_DIRECTORY",
    "HIP_VISIBLE_DEVICES",  "ROCR_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"};

// These find a compiler's own parts.
constexpr std::array<std::string_view, 9> kCompilerVariables = {
    "PATH",         "CPATH",      "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
    "ROCM_PATH",    "HIP_PATH",   "HIP_CLANG_PATH"};

std::string_view name_in(std::string_view setting) { return setting.substr(0, setting.find('=')); }

bool inherits(const Command& command, std::string_view name) {
  const auto among = [&](const auto& names) {
    return std::count(names.begin(), names.end(), name) > 0;
  };
  return !command.is_confined() || name == "LD_LIBRARY_PATH" ||
         (command.role == Command::kGpuHost && among(kGpuVariables)) ||
         (command.role == Command::kCompiler && among(kCompilerVariables));
}

bool is_program(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

std::vector<std::string> environment_for(const Command& command) {
  std::vector<std::string> settings = command.environment;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string_view name = name_in(*setting);
    const bool overridden = std::any_of(command.environment.begin(), command.environment.end(),
                                        [&](const auto& own) { return name_in(own) == name; });
    if (!overridden && inherits(command, name)) settings.emplace_back(*setting);
  }
  return settings;
}

std::vector<fs::path> folders_in_variable(const char* name, std::string_view if_unset) {
  const char* value = std::getenv(name);
  std::vector<fs::path> folders;
  for (std::string_view rest = value != nullptr ? value : if_unset; !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_program(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  }
  for (const fs::path& folder : folders_in_variable("PATH", "/usr/local/bin:/usr/bin:/bin")) {
    if (is_program(folder / name)) return fs::absolute(folder / name);
  }
  return std::nullopt;
}

}  // namespace warplab
