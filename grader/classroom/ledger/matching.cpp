#include "classroom/ledger/matching.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "classroom/ledger/likeness.hpp"

namespace warplab::classroom {
namespace {

// Of those that may stand between a prefix and a login.
bool is_separator(char c) { return c == '-' || c == '_' || c == '.' || c == ' '; }

// A platform may put a group or a username before the name, and Canvas drops letters beyond ASCII.
bool could_be_named(const Sender& sender, const Person& person) {
  const std::string given = letters_and_digits(sender.name);
  const auto is_given = [&](const std::string& spelling) {
    return given.find(spelling) != std::string::npos;
  };
  const auto fits = [&](const std::string& name) {
    std::string ascii = name;
    std::erase_if(ascii, [](char c) { return (c & 0x80) != 0; });
    return given == letters_and_digits(ascii) ||
           std::ranges::any_of(spellings_of(name), is_given) ||
           (sender.origin == Origin::kCanvas && std::ranges::any_of(spellings_of(ascii), is_given));
  };
  return person.names.empty() || std::ranges::any_of(person.names, fits);
}

std::optional<PersonId> owner_of_folder(const Directory& directory, const std::string& name) {
  for (const Identifier::Type type :
       {Identifier::kLogin, Identifier::kUsername, Identifier::kId, Identifier::kEmail}) {
    if (const std::optional<PersonId> person = directory.holder(type, name)) return person;
  }
  return std::nullopt;
}

Match team_in(const Teams& teams, const std::string& key) {
  if (!teams.contains(key)) return {};
  return {.team = letters_and_digits(key), .members = teams.at(key)};
}

class Matcher {
 public:
  Matcher(const Ledger& ledger, Directory& directory, std::string lab, std::string prefix)
      : ledger_(ledger), directory_(directory), lab_(std::move(lab)), prefix_(std::move(prefix)) {}

  Match by_identifier(const Sender& sender) const {
    if (sender.anonymous) return {.caveat = "Canvas has made it anonymous"};
    const std::string name = name_of(sender);
    Match group = team_in(directory_.teams_by_group(), letters_and_digits(name));
    if (sender.origin == Origin::kFolder) {
      if (directory_.teams_by_login().contains(fold_case(name)))
        return team_in(directory_.teams_by_login(), fold_case(name));
      const std::optional<PersonId> person = owner_of_folder(directory_, name);
      if (person && (group.members.empty() || ledger_.people[*person].is_on_a_roster))
        return {person, MatchedBy::kLogin};
      return group;
    }

    const bool is_canvas = sender.origin == Origin::kCanvas;
    const std::optional<PersonId> id = is_canvas
                                           ? directory_.holder(Identifier::kCanvasId, sender.id)
                                           : directory_.participant(sender.id, lab_);
    if (!id || (!group.members.empty() && !ledger_.people[*id].is_on_a_roster)) return group;
    const bool is_blind = !is_canvas && sender.name == "Participant";
    if (is_canvas && group.members.contains(*id)) return {id, MatchedBy::kId};
    if (!is_canvas && !group.members.empty()) return group;
    if (is_blind || could_be_named(sender, ledger_.people[*id])) return {id, MatchedBy::kId};
    // Canvas's number is always a user's. Moodle's may be a group's.
    return {.individual = is_canvas ? id : std::nullopt,
            .by = MatchedBy::kId,
            .caveat = fmt::format("on the roster, number {} is {}", sender.id,
                                  ledger_.people[*id].who.name)};
  }

  // Returns those whom the name could mean. Somebody with another number on that platform is
  // somebody else, and so is somebody with a login if the name could be a login too.
  People by_name(const Sender& sender) const {
    const std::string name = name_of(sender);
    People people = directory_.named(name);
    const bool has_stand_in = directory_.holder(Identifier::kSender, sender.key()).has_value();
    std::erase_if(people, [&](PersonId id) {
      const Person& person = ledger_.people[id];
      if (has_stand_in && !person.is_on_a_roster) return true;
      if (sender.origin == Origin::kCanvas) return !person.who.canvas_id.empty();
      if (sender.origin == Origin::kMoodle) return person.participants.contains(lab_);
      return !person.who.login.empty() && name.find(' ') == std::string::npos;
    });
    return people;
  }

  // Gradescope names the members of a group itself, and may name people whom no roster has.
  Match by_metadata(const Delivery& delivery, const std::map<std::string, PersonId>& people) const {
    Match match{.team = letters_and_digits(delivery.sender.label())};
    for (const Identity& who : delivery.gradescope.submitters)
      match.members.insert(people.at(key_of(who, delivery)));
    return match.members.size() == 1 ? Match{*match.members.begin(), MatchedBy::kId} : match;
  }

  std::map<std::string, PersonId> gradescope_people(const Download& download) const {
    std::map<std::string, Identity> distinct;
    for (const Delivery& delivery : download.deliveries) {
      for (const Identity& who : delivery.gradescope.submitters)
        distinct[key_of(who, delivery)] = who;
    }
    std::vector<RosterEntry> entries;
    entries.reserve(distinct.size());
    for (const auto& [key, who] : distinct) entries.push_back({who});
    const std::vector<std::optional<PersonId>> found = directory_.recognise(entries);
    std::map<std::string, PersonId> people;
    for (const auto& [key, who] : distinct) {
      const std::optional<PersonId> known = found[people.size()];
      const PersonId id = people[key] = known ? *known : directory_.add();
      directory_.learn(id, {who}, !ledger_.people[id].is_on_a_roster);
    }
    return people;
  }

 private:
  std::string name_of(const Sender& sender) const {
    return sender.origin == Origin::kFolder ? login_of(sender, prefix_) : sender.name;
  }

  static std::string key_of(const Identity& who, const Delivery& delivery) {
    return who.name + "\n" + who.id + "\n" + (who.email.empty() ? delivery.sender.id : who.email);
  }

  const Ledger& ledger_;
  Directory& directory_;
  std::string lab_;
  std::string prefix_;
};

// Canvas gives a group's one file to one of its members.
void add_canvas_groups(const Download& download, const Directory& directory,
                       const std::map<PersonId, size_t>& claims, std::vector<Match>& matches) {
  std::map<PersonId, std::string> group_of_sender;
  for (const auto& [name, members] : directory.teams_by_group()) {
    People senders = members;
    std::erase_if(senders, [&](PersonId id) { return !claims.contains(id); });
    if (senders.size() == 1) group_of_sender[*senders.begin()] = name;
  }
  for (size_t i = 0; i < matches.size(); ++i) {
    Match& match = matches[i];
    if (download.deliveries[i].sender.origin != Origin::kCanvas || !match.individual ||
        !group_of_sender.contains(*match.individual))
      continue;
    match.team = group_of_sender.at(*match.individual);
    match.members = directory.teams_by_group().at(match.team);
  }
}

}  // namespace

Owners Match::owners() const {
  Owners all;
  if (individual) all[*individual] = by;
  for (const PersonId member : members) all.emplace(member, MatchedBy::kTeam);
  return all;
}

std::string infer_prefix(const Download& download, const Ledger& ledger, const Directory& directory,
                         const fs::path& source) {
  std::vector<std::string> names;
  for (const Delivery& delivery : download.deliveries) {
    if (delivery.sender.origin == Origin::kFolder) names.push_back(fold_case(delivery.sender.name));
  }
  // A login may contain hyphens, and may end in another login. So every folder votes for each
  // prefix that would leave a known login.
  std::map<std::string, size_t> votes;
  std::map<std::string, size_t> sharing;
  for (const std::string& name : names) {
    for (size_t cut = 0; cut < name.size(); ++cut) {
      if (cut > 0 && !is_separator(name[cut - 1])) continue;
      const std::string rest = name.substr(cut);
      const std::optional<PersonId> person = owner_of_folder(directory, rest);
      ++sharing[name.substr(0, cut)];
      if ((person && ledger.people[*person].is_on_a_roster) || ledger.team_logins.contains(rest) ||
          directory.teams_by_group().contains(letters_and_digits(rest)))
        ++votes[name.substr(0, cut)];
    }
  }

  // GitHub Classroom clones into <slug>-submissions.
  const std::string folder = fold_case(source.filename().string());
  if (folder.ends_with("-submissions")) {
    std::string slug = folder.substr(0, folder.rfind('-') + 1);
    if (2 * sharing[slug] > names.size() && (votes.empty() || names.size() == 1)) return slug;
  }
  std::string best;
  size_t most = 0;
  for (const auto& [prefix, count] : votes) {
    if (count < most || sharing[prefix] < 2 || 2 * sharing[prefix] <= names.size()) continue;
    best = count > most ? prefix : "";
    most = count;
  }
  return best;
}

std::string login_of(const Sender& sender, const std::string& prefix) {
  const bool has_it = sender.name.size() > prefix.size() &&
                      fold_case(sender.name.substr(0, prefix.size())) == fold_case(prefix);
  if (!has_it || prefix.empty()) return one_line(sender.name);
  if (is_separator(prefix.back())) return one_line(sender.name.substr(prefix.size()));
  // The prefix lab2 serves lab2-ann and lab2_ann, but not lab21-ann.
  const bool is_whole =
      is_separator(sender.name[prefix.size()]) && sender.name.size() > prefix.size() + 1;
  return one_line(sender.name.substr(is_whole ? prefix.size() + 1 : 0));
}

std::vector<Match> match_deliveries(const Download& download, const Ledger& ledger,
                                    Directory& directory, const std::string& lab,
                                    const std::string& prefix) {
  const Matcher matcher(ledger, directory, lab, prefix);
  const std::map<std::string, PersonId> from_gradescope = matcher.gradescope_people(download);
  std::vector<Match> matches;
  std::map<PersonId, size_t> claims;
  for (const Delivery& delivery : download.deliveries) {
    const Match& match = matches.emplace_back(delivery.sender.origin == Origin::kGradescope
                                                  ? matcher.by_metadata(delivery, from_gradescope)
                                                  : matcher.by_identifier(delivery.sender));
    if (match.individual) ++claims[*match.individual];
  }

  const std::map<PersonId, size_t> by_identifier = claims;
  for (size_t i = 0; i < matches.size(); ++i) {
    const Sender& sender = download.deliveries[i].sender;
    Match& match = matches[i];
    // Two folders whose names differ only in case are two people, unless a roster says otherwise.
    if (match.individual && by_identifier.at(*match.individual) > 1 &&
        sender.origin == Origin::kFolder && !ledger.people[*match.individual].is_on_a_roster)
      match = {.caveat = "another folder has the same name"};
    if (!match.owners().empty() || !match.caveat.empty() || sender.origin == Origin::kGradescope)
      continue;
    People people = matcher.by_name(sender);
    std::erase_if(people, [&](PersonId id) { return by_identifier.contains(id); });
    if (people.empty()) continue;
    if (people.size() > 1 || ++claims[*people.begin()] > 1) {
      throw Fault(fmt::format(
          "whose is {}? More than one student has that name. Give --roster {}", sender.label(),
          sender.origin == Origin::kMoodle   ? "the assignment's grading worksheet"
          : sender.origin == Origin::kCanvas ? "Canvas's export, or a column `canvas_id`"
                                             : "a column of logins, and name the folders by them"));
    }
    match = {*people.begin(), MatchedBy::kName};
  }
  add_canvas_groups(download, directory, claims, matches);
  return matches;
}

}  // namespace warplab::classroom
