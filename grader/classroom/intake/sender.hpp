// Works out who sent a file, from the name that the platform gave it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warplab::classroom {

enum class Origin : uint8_t { kFolder, kCanvas, kMoodle, kGradescope };

// What a download files work under. It may stand for one person or for a team.
struct Sender {
  Origin origin = Origin::kFolder;
  std::string name;     // the folder's, Canvas's "lastfirst", or Moodle's full name or group
  std::string id = {};  // Canvas's user, Moodle's participant or group, or Gradescope's submission
  bool anonymous = false;

  std::string label() const;  // for people
  std::string key() const;    // unique, and the same in a later download of the same assignment
};

struct Upload {
  Sender sender;
  std::string path;   // as the student named it; empty for the student's folder itself
  bool late = false;  // by Canvas's marker
};

// Reads a path in a Canvas, Moodle or Gradescope download.
std::optional<Upload> parse_upload(const std::string& path);

}  // namespace warplab::classroom
