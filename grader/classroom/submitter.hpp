// Works out who submitted a file, from the name that the platform gave it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warplab::classroom {

struct Submitter {
  enum Origin : uint8_t { kFolder, kCanvas, kMoodle };

  Origin origin = kFolder;
  std::string name;     // the folder's, Canvas's "lastfirst", or Moodle's full name
  std::string id = {};  // Canvas's user id, or Moodle's participant number
  bool anonymous = false;

  std::string label() const;  // for people
  std::string key() const;    // unique, and the same in a later download
};

struct Upload {
  Submitter submitter;
  std::string path;   // as the student named it; empty for the student's folder itself
  bool late = false;  // by Canvas's marker
};

// Reads a path in a Canvas or Moodle download.
std::optional<Upload> parse_upload(const std::string& path);

}  // namespace warplab::classroom
