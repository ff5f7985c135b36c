#include "classroom/submitter.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

std::string rejoined(const std::vector<std::string>& words, size_t from, size_t to) {
  return joined({words.begin() + from, words.begin() + std::min(to, words.size())}, "_");
}

// <Full Name>_<participant>_assignsubmission_<plugin>, then "/", "_" or both, then the file.
std::optional<Upload> parse_moodle(const std::string& path) {
  constexpr std::string_view kMark = "_assignsubmission_";
  const size_t mark = path.find(kMark);
  if (mark == std::string::npos || mark > path.find('/')) return std::nullopt;
  const std::vector<std::string> words = split(path.substr(0, mark), '_');
  if (!is_number(words.back())) return std::nullopt;

  std::string file = path.substr(mark + kMark.size());
  file.erase(0, file.find_first_of("_/"));
  if (file.starts_with('_')) file.erase(0, 1);
  if (file.starts_with('/')) file.erase(0, 1);
  return Upload{{Submitter::kMoodle, rejoined(words, 0, words.size() - 1), words.back()}, file};
}

// <lastfirst>[_LATE]_<user>_<file id>_<file>, or [LATE_]anon_<id>_<file id>_<file>. Typed text and
// links have no file id.
std::optional<Upload> parse_canvas(const std::string& path) {
  if (path.find('/') != std::string::npos) return std::nullopt;
  const std::vector<std::string> words = split(path, '_');
  for (size_t user = 1; user + 1 < words.size(); ++user) {
    const bool anonymous = words[user - 1] == "anon" && (user == 1 || words[0] == "LATE");
    const bool typed = words[user + 1] == "text.html" || words[user + 1] == "link.html";
    const bool uploaded = is_number(words[user + 1]) && user + 2 < words.size();
    if (!(anonymous || is_number(words[user])) || !(typed || uploaded)) continue;

    const bool late = anonymous ? user == 2 : user > 1 && lower_case(words[user - 1]) == "late";
    const std::string name = anonymous ? "anon" : rejoined(words, 0, late ? user - 1 : user);
    return Upload{{Submitter::kCanvas, name, words[user], anonymous},
                  rejoined(words, typed ? user + 1 : user + 2, words.size()),
                  late};
  }
  return std::nullopt;
}

}  // namespace

std::string Submitter::label() const { return one_line(id.empty() ? name : name + "_" + id); }

std::string Submitter::key() const {
  const std::string& own = origin == kFolder ? name : id;
  const char* kind = origin == kFolder ? "folder:" : origin == kCanvas ? "canvas:" : "moodle:";
  return kind + one_line(own) + (one_line(own) == own ? "" : "#" + fingerprint(own));
}

std::optional<Upload> parse_upload(const std::string& path) {
  std::optional<Upload> upload = parse_moodle(path);
  return upload ? upload : parse_canvas(path);
}

}  // namespace warplab::classroom
