// Reads the submission_metadata.yml of a Gradescope export, which alone has its people and times.
#pragma once

#include <ctime>
#include <map>
#include <optional>

#include "classroom/intake/roster.hpp"

namespace warplab::classroom {

constexpr const char* kGradescopeMetadata = "submission_metadata.yml";

struct GradescopeSubmission {
  std::vector<Identity> submitters;
  std::optional<time_t> created_at;
};

// Returns the submissions by the names of their folders. Throws Fault.
std::map<std::string, GradescopeSubmission> parse_gradescope_metadata(const std::string& yaml);

}  // namespace warplab::classroom
