// Reads the grader's environment variables.
#pragma once

#include <cstdlib>
#include <string>

namespace warplab {

// A variable that is empty counts as unset.
inline std::string variable_or(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace warplab
