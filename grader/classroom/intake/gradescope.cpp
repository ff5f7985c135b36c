#include "classroom/intake/gradescope.hpp"

#include <yaml-cpp/yaml.h>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {

// The keys are Ruby's symbols, and so start with a colon.
std::map<std::string, GradescopeSubmission> parse_gradescope_metadata(const std::string& yaml) {
  const auto text = [](const YAML::Node& map, const char* key) {
    return map[key] && map[key].IsScalar() ? one_line(map[key].Scalar()) : "";
  };
  std::map<std::string, GradescopeSubmission> submissions;
  try {
    for (const auto& item : YAML::Load(yaml)) {
      GradescopeSubmission& submission = submissions[item.first.Scalar()];
      for (const YAML::Node& person : item.second[":submitters"]) {
        submission.submitters.push_back({.name = text(person, ":name"),
                                         .id = text(person, ":sid"),
                                         .email = text(person, ":email")});
      }
      if (const std::string time = text(item.second, ":created_at"); !time.empty())
        submission.created_at = parse_time(time, Instant::kFirst);
    }
  } catch (const std::runtime_error& error) {
    throw Fault(std::string(kGradescopeMetadata) + " cannot be read: " + error.what());
  }
  return submissions;
}

}  // namespace warplab::classroom
