// How the user wants a whole program, with its own main(), to be built and started.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "toolchain/builder.hpp"

namespace warplab {

struct ProgramChoices {
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;  // "NAME" or "NAME=VALUE"
  std::vector<std::string> arguments;
  std::optional<uint64_t> max_instructions;  // warp instructions in one launch

  bool is_empty() const {
    return include_folders.empty() && macros.empty() && arguments.empty() && !max_instructions;
  }

  ProgramSources sources(const std::vector<std::string>& files) const {
    return {{files.begin(), files.end()}, {include_folders.begin(), include_folders.end()}, macros};
  }
};

}  // namespace warplab
