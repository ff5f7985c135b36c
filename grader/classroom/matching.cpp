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

Index index_by_group(const Roster& roster) {
  Index index;
  for (size_t i = 0; i < roster.people.size(); ++i)
    index[normalised_name(roster.people[i].group)].insert(i);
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

Index index_by_name(const Roster& roster) {
  Index index;
  for (size_t i = 0; i < roster.people.size(); ++i) {
    for (const std::string& spelling : spellings_of(roster.people[i].name))
      index[spelling].insert(i);
  }
  return index;
}

// A platform may put a group or a username before the name, and Canvas drops letters beyond ASCII.
bool names_agree(const Submitter& submitter, const Person& person) {
  std::string ascii = person.name;
  std::erase_if(ascii, [](char c) { return (c & 0x80) != 0; });
  const std::string given = normalised_name(submitter.name);
  const auto is_given = [&](const std::string& name) {
    return given.find(name) != std::string::npos;
  };
  return person.name.empty() || given == normalised_name(ascii) ||
         std::ranges::any_of(spellings_of(person.name), is_given) ||
         (submitter.origin == Submitter::kCanvas &&
          std::ranges::any_of(spellings_of(ascii), is_given));
}

Match team_in(const Index& index, const std::string& key) {
  Match team;
  if (const auto found = index.find(key); found != index.end()) {
    for (const size_t person : found->second) team.members.push_back({person, "team"});
  }
  return team;
}

Match one_in(const Index& index, const std::string& key, const std::string& by) {
  Match found = team_in(index, key);
  if (found.members.size() > 1)
    return {.doubt = fmt::format("{} people on the roster have this {}", found.members.size(), by)};
  for (Member& member : found.members) member.by = by;
  return found;
}

class Matcher {
 public:
  Matcher(const Roster& roster, const std::string& prefix) : roster_(roster), prefix_(prefix) {}

  Match find(const Submitter& submitter) const {
    if (submitter.anonymous) return {.doubt = "Canvas has made it anonymous"};
    const bool is_folder = submitter.origin == Submitter::kFolder;
    const std::string name = is_folder ? login_of(submitter, prefix_) : submitter.name;
    Match found = is_folder ? by_login(lower_case(name)) : by_number(submitter);
    Match team = team_in(groups_, normalised_name(name));
    return found.members.empty() && !team.members.empty() ? team : found;
  }

  // Canvas gives a group's one file to one of its members.
  void add_team(Match& found, const std::map<size_t, size_t>& claims) const {
    Match team = team_in(groups_, normalised_name(roster_.people[found.members[0].person].group));
    std::erase_if(team.members,
                  [&](const Member& mate) { return mate.person == found.members[0].person; });
    if (std::ranges::none_of(team.members,
                             [&](const Member& mate) { return claims.contains(mate.person); }))
      found.members.insert(found.members.end(), team.members.begin(), team.members.end());
  }

 private:
  Match by_login(const std::string& login) const {
    Match sharing = team_in(logins_, login);
    const bool is_team = sharing.members.size() > 1 && any_has(roster_, &Person::login);
    return is_team ? sharing : one_in(logins_, login, "login");
  }

  // If the roster has the platform's numbers, only they count, and a name that happens to fit does
  // not.
  Match by_number(const Submitter& submitter) const {
    const Index& numbers = submitter.origin == Submitter::kCanvas ? canvas_ids_ : participants_;
    if (numbers.empty()) return one_in(names_, normalised_name(submitter.name), "name");
    Match found = one_in(numbers, submitter.id, "id");
    if (found.members.empty()) return found;

    const Person& person = roster_.people[found.members[0].person];
    const bool is_blind = submitter.origin == Submitter::kMoodle && submitter.name == "Participant";
    const bool is_canvas = submitter.origin == Submitter::kCanvas;
    if (is_blind || names_agree(submitter, person) ||
        (is_canvas && !person.group.empty() &&
         normalised_name(submitter.name) == normalised_name(person.group)))
      return found;
    // Canvas's number is always a user's. Moodle's may be a group's.
    if (!is_canvas) found.members.clear();
    found.doubt = fmt::format("on the roster, number {} is {}", submitter.id, person.name);
    return found;
  }

  const Roster& roster_;
  const std::string& prefix_;
  Index logins_ = index_by_folder(roster_);
  Index canvas_ids_ = index_by(roster_, &Person::canvas_id);
  Index participants_ = index_by(roster_, &Person::participant);
  Index names_ = index_by_name(roster_);
  Index groups_ = index_by_group(roster_);
};

// How many submissions name each person, in person or through a team.
std::map<size_t, size_t> count_claims(const std::vector<Match>& matches, bool of_teams) {
  std::map<size_t, size_t> claims;
  for (const Match& found : matches) {
    for (const Member& member : found.members) {
      if ((member.by == "team") == of_teams) ++claims[member.person];
    }
  }
  return claims;
}

}  // namespace

std::string infer_prefix(const std::vector<Submitter>& submitters, const Roster& roster,
                         const fs::path& source) {
  std::vector<std::string> names;
  for (const Submitter& submitter : submitters) {
    if (submitter.origin == Submitter::kFolder) names.push_back(lower_case(submitter.name));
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

  // A login may contain hyphens, and may end in another login. So every folder votes for each
  // prefix that would leave a known login.
  const Index logins = index_by_folder(roster);
  const Index groups = index_by_group(roster);
  std::map<std::string, size_t> votes;
  for (const std::string& name : names) {
    for (size_t cut = 0; cut < name.size(); ++cut) {
      if ((cut == 0 || name[cut - 1] == '-') &&
          (logins.contains(name.substr(cut)) || groups.contains(normalised_name(name.substr(cut)))))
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

std::string login_of(const Submitter& submitter, const std::string& prefix) {
  const bool has_it = submitter.name.size() > prefix.size() &&
                      lower_case(submitter.name).starts_with(lower_case(prefix));
  return one_line(submitter.name.substr(has_it ? prefix.size() : 0));
}

std::vector<Match> match(const std::vector<Submitter>& submitters, const Roster& roster,
                         const std::string& prefix) {
  const Matcher matcher(roster, prefix);
  std::vector<Match> matches;
  matches.reserve(submitters.size());
  for (const Submitter& submitter : submitters) matches.push_back(matcher.find(submitter));

  std::map<size_t, size_t> own = count_claims(matches, false);
  for (size_t i = 0; i < submitters.size(); ++i) {
    Match& found = matches[i];
    if (found.members.empty() || found.members[0].by == "team") continue;
    if (const size_t count = own[found.members[0].person]; count > 1)
      found = {.doubt = fmt::format("{} submissions have this {}", count, found.members[0].by)};
    else if (submitters[i].origin == Submitter::kCanvas)
      matcher.add_team(found, own);
  }

  // A student's own submission takes priority over the team's.
  std::map<size_t, size_t> through_teams = count_claims(matches, true);
  for (Match& found : matches) {
    const size_t dropped = std::erase_if(found.members, [&](const Member& member) {
      return member.by == "team" &&
             (own.contains(member.person) || through_teams[member.person] > 1);
    });
    if (dropped > 0)
      found.doubt =
          fmt::format("another submission names {} of this team", counted(dropped, "member"));
  }
  return matches;
}

}  // namespace warplab::classroom
