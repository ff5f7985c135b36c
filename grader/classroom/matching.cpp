#include "classroom/matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

using Index = std::map<std::string, std::set<size_t>>;

bool any_has(const Roster& roster, std::string Person::*field) {
  return std::any_of(roster.people.begin(), roster.people.end(),
                     [&](const Person& person) { return !(person.*field).empty(); });
}

Index index_by(const Roster& roster, std::string Person::*field) {
  Index index;
  for (size_t i = 0; i < roster.people.size(); ++i)
    index[lower_case(roster.people[i].*field)].insert(i);
  index.erase("");
  return index;
}

// A roster without logins may name folders by something else.
Index index_by_folder(const Roster& roster) {
  for (const auto field : {&Person::login, &Person::id, &Person::name}) {
    if (any_has(roster, field)) return index_by(roster, field);
  }
  return index_by(roster, &Person::email);
}

// Given names may stand first or last, and either part may have several words.
Index index_by_name(const Roster& roster) {
  Index index;
  for (size_t i = 0; i < roster.people.size(); ++i) {
    std::vector<std::string> words = split(roster.people[i].name, ' ');
    for (size_t turn = 0; turn < words.size(); ++turn) {
      index[folded(joined(words, ""))].insert(i);
      std::rotate(words.begin(), words.begin() + 1, words.end());
    }
  }
  index.erase("");
  return index;
}

Match look_up(const Index& index, const std::string& key, const std::string& by) {
  const auto found = index.find(key);
  if (found == index.end()) return {};
  if (found->second.size() == 1) return {*found->second.begin(), by};
  return {.doubt = fmt::format("{} people on the roster have this {}", found->second.size(), by)};
}

}  // namespace

std::string infer_prefix(const std::vector<Sender>& senders, const Roster& roster,
                         const fs::path& source) {
  std::vector<std::string> names;
  for (const Sender& sender : senders) {
    if (sender.origin == Sender::kFolder) names.push_back(lower_case(sender.name));
  }
  const auto sharing = [&](const std::string& prefix) -> size_t {
    return std::count_if(names.begin(), names.end(),
                         [&](const std::string& name) { return name.starts_with(prefix); });
  };

  // GitHub Classroom clones into <slug>-submissions.
  constexpr std::string_view kEnding = "submissions";
  const std::string folder = lower_case(source.filename().string());
  if (folder.ends_with("-submissions")) {
    std::string slug = folder.substr(0, folder.size() - kEnding.size());
    if (2 * sharing(slug) > names.size() && roster.people.empty()) return slug;
    if (names.size() == 1 && sharing(slug) == 1) return slug;
  }

  // A login may hold hyphens, and end in another login. Only the whole class can tell.
  const Index logins = index_by_folder(roster);
  std::map<std::string, size_t> votes;
  for (const std::string& name : names) {
    for (size_t cut = 0; cut < name.size(); ++cut) {
      if ((cut == 0 || name[cut - 1] == '-') && logins.contains(name.substr(cut)))
        ++votes[name.substr(0, cut)];
    }
  }
  std::string best;
  size_t most = 0;
  for (const auto& [prefix, count] : votes) {
    if (count < most || sharing(prefix) < 2 || 2 * sharing(prefix) <= names.size()) continue;
    best = count > most ? prefix : "";
    most = count;
  }
  return best;
}

std::string login_of(const Sender& sender, const std::string& prefix) {
  const bool has_it =
      sender.name.size() > prefix.size() && lower_case(sender.name).starts_with(lower_case(prefix));
  return one_line(sender.name.substr(has_it ? prefix.size() : 0));
}

std::vector<Match> match(const std::vector<Sender>& senders, const Roster& roster,
                         const std::string& prefix) {
  const Index logins = index_by_folder(roster);
  const Index canvas_ids = index_by(roster, &Person::canvas_id);
  const Index participants = index_by(roster, &Person::participant);
  const Index names = index_by_name(roster);

  std::vector<Match> matches;
  std::map<size_t, size_t> claims;
  for (const Sender& sender : senders) {
    // Where the roster has the platform's numbers, a name that happens to fit counts for nothing.
    const Index& ids = sender.origin == Sender::kCanvas ? canvas_ids : participants;
    const Match& found =
        matches.emplace_back(sender.origin == Sender::kFolder
                                 ? look_up(logins, lower_case(login_of(sender, prefix)), "login")
                             : sender.anonymous ? Match{.doubt = "Canvas has made it anonymous"}
                             : ids.empty()      ? look_up(names, folded(sender.name), "name")
                                                : look_up(ids, sender.id, "id"));
    if (found.person) ++claims[*found.person];
  }
  for (Match& found : matches) {
    if (found.person && claims[*found.person] > 1)
      found = {.doubt =
                   fmt::format("{} submissions have this {}", claims[*found.person], found.by)};
  }
  return matches;
}

}  // namespace warplab::classroom
