#include "classroom/intake/sender.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace warplab::classroom {
namespace {

std::string rejoined(const std::vector<std::string>& words, size_t from, size_t to) {
  return join_with({words.begin() + from, words.begin() + std::min(to, words.size())}, "_");
}

// <Full Name>_<participant>_assignsubmission_<plugin>, then "/", "_" or both, then the file. The
// default group of a team assignment has no number.
std::optional<Upload> parse_moodle(const std::string& path) {
  constexpr std::string_view kInfix = "_assignsubmission_";
  const size_t infix = path.find(kInfix);
  if (infix == std::string::npos || infix > path.find('/')) return std::nullopt;
  std::vector<std::string> words = split_at(path.substr(0, infix), '_');
  if (!words.back().empty() && !is_digits(words.back())) words.emplace_back();

  std::string file = path.substr(infix + kInfix.size());
  file.erase(0, file.find_first_of("_/"));
  if (file.starts_with('_')) file.erase(0, 1);
  if (file.starts_with('/')) file.erase(0, 1);
  return Upload{{Origin::kMoodle, rejoined(words, 0, words.size() - 1), words.back()}, file};
}

// <lastfirst>[_LATE]_<user>_<file id>_<file>, or [LATE_]anon_<id>_<file id>_<file>. Typed text and
// links have no file id.
std::optional<Upload> parse_canvas(const std::string& path) {
  if (path.find('/') != std::string::npos) return std::nullopt;
  const std::vector<std::string> words = split_at(path, '_');
  for (size_t user = 1; user + 1 < words.size(); ++user) {
    const bool anonymous = words[user - 1] == "anon" && (user == 1 || words[0] == "LATE");
    const bool typed = words[user + 1] == "text.html" || words[user + 1] == "link.html";
    const bool uploaded = is_digits(words[user + 1]) && user + 2 < words.size();
    if (!(anonymous || is_digits(words[user])) || !(typed || uploaded)) continue;

    const bool late = anonymous ? user == 2 : user > 1 && fold_case(words[user - 1]) == "late";
    const std::string name = anonymous ? "anon" : rejoined(words, 0, late ? user - 1 : user);
    return Upload{{Origin::kCanvas, name, words[user], anonymous},
                  rejoined(words, typed ? user + 1 : user + 2, words.size()),
                  late};
  }
  return std::nullopt;
}

// submission_<number>/<file>
std::optional<Upload> parse_gradescope(const std::string& path) {
  const std::string folder = path.substr(0, path.find('/'));
  const std::vector<std::string> words = split_at(folder, '_');
  if (words.size() != 2 || words[0] != "submission" || !is_digits(words[1])) return std::nullopt;
  return Upload{{Origin::kGradescope, words[0], words[1]},
                path.substr(std::min(path.size(), folder.size() + 1))};
}

}  // namespace

std::string Sender::label() const { return one_line(id.empty() ? name : name + "_" + id); }

// Moodle numbers groups apart from participants, so there the name belongs to the key.
std::string Sender::key() const {
  const std::string own = origin == Origin::kCanvas ? id : name + "/" + id;
  const char* kind = origin == Origin::kFolder   ? "folder:"
                     : origin == Origin::kCanvas ? "canvas:"
                     : origin == Origin::kMoodle ? "moodle:"
                                                 : "gradescope:";
  return kind + (printable(own) == own ? own : sha256(own));
}

std::optional<Upload> parse_upload(const std::string& path) {
  for (const auto parse : {parse_moodle, parse_gradescope, parse_canvas}) {
    if (std::optional<Upload> upload = parse(path)) return upload;
  }
  return std::nullopt;
}

}  // namespace warplab::classroom
