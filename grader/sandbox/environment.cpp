#include "sandbox/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace warplab {
namespace {

// These choose the card and find its driver.
constexpr std::array<std::string_view, 5> kGpuVariables = {
    "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "CUDA_MPS_PIPE_DIRECTORY", "HIP_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES"};

std::string_view name_in(std::string_view setting) { return setting.substr(0, setting.find('=')); }

bool inherits(const Command& command, std::string_view name) {
  if (command.role == Command::kTool || command.shares_terminal) return true;
  if (name == "LD_LIBRARY_PATH") return true;
  return command.role == Command::kGpuHost &&
         std::find(kGpuVariables.begin(), kGpuVariables.end(), name) != kGpuVariables.end();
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

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_program(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  }
  const char* variable = std::getenv("PATH");
  std::string_view folders = variable != nullptr ? variable : "/usr/local/bin:/usr/bin:/bin";
  while (!folders.empty()) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
    const fs::path candidate = fs::path(folder) / name;
    if (!folder.empty() && is_program(candidate)) return fs::absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace warplab
