#include "classroom/ledger/people.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "classroom/ledger/labels.hpp"
#include "classroom/ledger/likeness.hpp"

namespace warplab::classroom {
namespace {

constexpr std::string Identity::*kIdentityFields[] = {
    &Identity::name,    &Identity::login,     &Identity::id,        &Identity::email,
    &Identity::section, &Identity::canvas_id, &Identity::sis_login, &Identity::username};

void fill_gaps(Identity& who, const Identity& from) {
  for (const auto field : kIdentityFields) {
    if ((who.*field).empty()) who.*field = from.*field;
  }
}

// Whether two rows of one roster that share a name or an identifier are one student, as they are
// for a student in two sections.
bool is_repeat(const RosterEntry& a, const RosterEntry& b) {
  if (a.participant != b.participant) return false;
  const Likeness likeness = compare(a.who, person_from(b.who));
  const bool share_login = !a.who.login.empty() && fold_case(a.who.login) == fold_case(b.who.login);
  Identity without_login = a.who;
  if (share_login && a.who.username == a.who.login) without_login.username.clear();
  without_login.login.clear();
  const Likeness otherwise = compare(without_login, person_from(b.who));
  if (otherwise.shared > 0 && !likeness.names_agree) {
    throw Fault(fmt::format("on the roster, {} and {} share an address or a number; correct one",
                            describe_identity(a.who), describe_identity(b.who)));
  }
  if (otherwise.shared > 0 || !a.participant.empty()) return true;
  if (!likeness.names_agree || otherwise.verdict != Likeness::kSame) return false;
  if (share_login) return true;
  if (!identifiers_of(a.who).empty() || !identifiers_of(b.who).empty() || a.group != b.group)
    return false;
  throw Fault(fmt::format(
      "the roster has {} twice, which may be one student or two. Add a column `email` or `id`",
      a.who.name));
}

// Returns the roster's different people, and sets `place` to the one that each entry is.
std::vector<RosterEntry> without_repeats(const Roster& roster, std::vector<size_t>& place) {
  std::vector<RosterEntry> distinct;
  std::map<Identifier, std::vector<size_t>> seen;
  for (const RosterEntry& entry : roster.entries) {
    std::set<Identifier> keys = identifiers_of(entry.who);
    if (keys.empty())
      keys.insert({Identifier::kSender, entry.participant + letters_and_digits(entry.who.name)});
    size_t index = distinct.size();
    for (const Identifier& key : keys) {
      for (const size_t other : seen[key])
        index = is_repeat(entry, distinct[other]) ? other : index;
    }
    if (index == distinct.size()) distinct.push_back(entry);
    fill_gaps(distinct[index].who, entry.who);
    for (const Identifier& key : keys) seen[key].push_back(index);
    place.push_back(index);
  }
  return distinct;
}

}  // namespace

Directory::Directory(Ledger& ledger, std::vector<std::string> labs, Notices& notices)
    : ledger_(ledger), labs_(std::move(labs)), notices_(notices) {
  for (PersonId id = 0; id < ledger.people.size(); ++id) {
    for (const Identifier& identifier : ledger.people[id].identifiers) holders_[identifier] = id;
    for (const std::string& name : ledger.people[id].names) {
      for (const std::string& spelling : spellings_of(name)) names_[spelling].insert(id);
    }
  }
}

std::vector<PersonId> Directory::enrol(const Roster& roster) {
  if (roster.entries.empty()) return {};
  std::vector<size_t> place;
  std::vector<RosterEntry> entries = without_repeats(roster, place);
  find_team_logins(entries);
  for (RosterEntry& entry : entries) {
    const std::string login = entry.who.login;
    if (!ledger_.team_logins.contains(fold_case(login))) continue;
    entry.group = login;
    for (std::string* field : {&entry.who.login, &entry.who.username, &entry.who.sis_login})
      *field = *field == login ? "" : *field;
  }

  Recognised found = recognise(entries);
  for (Person& person : ledger_.people) person.is_on_last_roster = false;
  std::vector<PersonId> people;
  people.reserve(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const PersonId id = people.emplace_back(found[i] ? found[i].value() : add());
    const Identity before = ledger_.people[id].who;
    learn(id, entries[i], true);
    // The cell keeps its meaning even if somebody else takes over what it names.
    if (const std::string& other = entries[i].formerly; !letters_and_digits(other).empty()) {
      give(id, identifier_of(Identifier::kFormerly, other));
      if (other.find('@') != std::string::npos && !holder(Identifier::kEmail, other))
        give(id, identifier_of(Identifier::kEmail, other));
    }
    Person& person = ledger_.people[id];
    Identity filled = before;
    fill_gaps(filled, person.who);
    if (person.is_on_a_roster && describe_identity(filled) != describe(id))
      notices_.add("The same student, with new details",
                   describe_identity(before) + " is now " + describe(id));
    person.team = letters_and_digits(entries[i].group);
    person.is_on_a_roster = person.is_on_last_roster = true;
  }

  for (size_t i = 0; i < entries.size(); ++i) {
    for (const PersonId other : found[i] ? People() : named(entries[i].who.name)) {
      if (ledger_.people[other].is_on_last_roster || !ledger_.people[other].is_on_a_roster)
        continue;
      notices_.add("Taken for two students of one name; a column `formerly` makes them one",
                   describe(people[i]) + " and " + describe(other));
    }
  }

  std::vector<PersonId> of_entries;
  for (size_t i = 0; i < place.size(); ++i) {
    const RosterEntry& entry = roster.entries[i];
    const PersonId id = of_entries.emplace_back(people[place[i]]);
    if (const std::string login = fold_case(entry.who.login); ledger_.team_logins.contains(login))
      teams_by_login_[login].insert(id);
    if (const std::string group = letters_and_digits(entry.group); !group.empty())
      teams_by_group_[group].insert(id);
  }
  return of_entries;
}

// A login that several people share is a team's from then on, and identifies nobody.
void Directory::find_team_logins(const std::vector<RosterEntry>& entries) {
  std::set<std::string> seen;
  for (const RosterEntry& entry : entries) {
    const std::string login = identifier_of(Identifier::kLogin, entry.who.login).value;
    if (login.empty() || seen.insert(login).second) continue;
    ledger_.team_logins.insert(login);
    for (const Identifier::Type type : {Identifier::kLogin, Identifier::kUsername}) {
      const auto held = holders_.extract({type, login});
      if (!held) continue;
      Person& person = ledger_.people[held.mapped()];
      person.identifiers.erase(held.key());
      if (fold_case(person.who.login) == login) person.who.login.clear();
    }
  }
}

Directory::Recognised Directory::recognise(const std::vector<RosterEntry>& entries) {
  Recognised found(entries.size());
  recognise_by_identifiers(entries, found);
  recognise_by_names(entries, found);

  // Anybody else who has one of an entry's identifiers, and is not accounted for, may be a second
  // record of that person.
  const std::set<std::optional<PersonId>> claimed(found.begin(), found.end());
  for (size_t i = 0; i < entries.size(); ++i) {
    People others = holders_for(entries[i]);
    const std::optional<PersonId> named_as_former = formerly(entries[i]);
    if (named_as_former) others.insert(*named_as_former);
    for (const PersonId other : others) {
      if (claimed.contains(other)) continue;
      const Person& person = ledger_.people[other];
      const Likeness::Verdict verdict = compare(entries[i].who, person).verdict;
      if (other != named_as_former && verdict == Likeness::kOther) continue;
      const bool fits = found[i] && verdict == Likeness::kSame &&
                        (!person.is_on_a_roster || found[i] == named_as_former ||
                         compare(ledger_.people[found[i].value()].who, person).verdict == verdict);
      if (other != named_as_former && !fits) refuse(entries[i], other);
      merge(other, found[i].value());
    }
  }
  return found;
}

// Moodle numbers groups too, so a participant's number counts only beside the right name.
People Directory::holders_for(const RosterEntry& entry) const {
  People people;
  for (const Identifier& identifier : identifiers_of(entry.who)) {
    if (holders_.contains(identifier)) people.insert(holders_.at(identifier));
  }
  for (const std::string& lab : labs_) {
    const std::optional<PersonId> numbered = participant(entry.participant, lab);
    if (numbered && compare(entry.who, ledger_.people[*numbered]).names_agree)
      people.insert(*numbered);
  }
  return people;
}

std::optional<PersonId> Directory::formerly(const RosterEntry& entry) const {
  if (entry.formerly.empty()) return std::nullopt;
  for (const Identifier::Type type : {Identifier::kFormerly, Identifier::kLogin, Identifier::kEmail,
                                      Identifier::kId, Identifier::kUsername}) {
    if (const std::optional<PersonId> person = holder(type, entry.formerly)) return person;
  }
  for (const auto& [id, label] : labels_of(ledger_)) {
    if (fold_case(label) == fold_case(entry.formerly)) return id;
  }
  return std::nullopt;
}

// The pairs that have the most in common are settled first.
void Directory::recognise_by_identifiers(const std::vector<RosterEntry>& entries,
                                         Recognised& found) {
  constexpr int kCertain = 100;
  std::multimap<int, std::pair<size_t, PersonId>, std::greater<>> pairs;
  for (size_t i = 0; i < entries.size(); ++i) {
    for (const PersonId id : holders_for(entries[i])) {
      const Person& person = ledger_.people[id];
      const Likeness likeness = compare(entries[i].who, person);
      // With nothing else in common, it is Moodle's number that they share.
      if (likeness.verdict == Likeness::kSame || likeness.shared == 0)
        pairs.insert({4 * likeness.shared + 2 * static_cast<int>(likeness.names_agree) +
                          static_cast<int>(person.is_on_a_roster),
                      {i, id}});
    }
    if (const std::optional<PersonId> id = formerly(entries[i])) pairs.insert({kCertain, {i, *id}});
  }
  People claimed;
  for (const auto& [strength, pair] : pairs) {
    if (!found[pair.first] && claimed.insert(pair.second).second) found[pair.first] = pair.second;
  }
}

// A name joins an entry to a person only if neither could be anybody else. Of namesakes, those in
// the same team as before are taken to be the same.
void Directory::recognise_by_names(const std::vector<RosterEntry>& entries,
                                   Recognised& found) const {
  const std::set<std::optional<PersonId>> claimed(found.begin(), found.end());
  std::vector<People> candidates(entries.size());
  std::map<PersonId, size_t> rivals;
  for (size_t i = 0; i < entries.size(); ++i) {
    // An entry may have found only the record of an unmatched folder, and not the student's own.
    if (found[i] && !ledger_.people[found[i].value()].names.empty()) continue;
    for (const PersonId id : named(entries[i].who.name)) {
      const Person& person = ledger_.people[id];
      const auto is_renumbered = [&](const std::string& lab) {
        return !entries[i].participant.empty() && person.participants.contains(lab);
      };
      if (claimed.contains(id) || compare(entries[i].who, person).verdict == Likeness::kOther ||
          std::ranges::any_of(labs_, is_renumbered))
        continue;
      candidates[i].insert(id);
      ++rivals[id];
    }
  }
  People taken;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (candidates[i].empty()) continue;
    const PersonId first = *candidates[i].begin();
    const std::string team = letters_and_digits(entries[i].group);
    if (candidates[i].size() > 1 || rivals[first] > 1) {
      std::erase_if(candidates[i],
                    [&](PersonId id) { return team.empty() || ledger_.people[id].team != team; });
    }
    if (candidates[i].size() != 1) refuse(entries[i], first);
    const PersonId id = *candidates[i].begin();
    if (compare(entries[i].who, ledger_.people[id]).verdict != Likeness::kSame ||
        !taken.insert(id).second)
      refuse(entries[i], id);
    found[i] = id;
  }
}

void Directory::refuse(const RosterEntry& entry, PersonId person) const {
  const std::map<PersonId, std::string> labels = labels_of(ledger_);
  throw Fault(fmt::format(
      "is {} the {} whom the gradebook already has? If so, give --roster a column `formerly`, with "
      "'{}'{} in that student's row. If not, list both students there, each with an email or an id",
      describe_identity(entry.who), describe(person),
      labels.contains(person) ? labels.at(person) : first_identifier(ledger_.people[person].who),
      entry.who.email.empty() ? "" : " or '" + entry.who.email + "', whichever it lacks,"));
}

PersonId Directory::add() {
  ledger_.people.emplace_back();
  return ledger_.people.size() - 1;
}

void Directory::learn(PersonId id, const RosterEntry& entry, bool authoritative) {
  for (const Identifier& identifier : identifiers_of(entry.who)) {
    if (authoritative || !holders_.contains(identifier)) give(id, identifier);
  }
  Person& person = ledger_.people[id];
  Identity who = authoritative ? entry.who : person.who;
  fill_gaps(who, authoritative ? person.who : entry.who);
  // A spreadsheet may have dropped the id's leading zeros.
  if (person.who.id.size() > who.id.size() &&
      identifier_of(Identifier::kId, who.id) == identifier_of(Identifier::kId, person.who.id))
    who.id = person.who.id;
  person.who = who;
  if (!entry.who.name.empty()) person.names.insert(entry.who.name);
  for (const std::string& spelling : spellings_of(entry.who.name)) names_[spelling].insert(id);
  for (const std::string& lab : labs_) {
    if (entry.participant.empty()) break;
    give(id, {Identifier::kParticipant, lab + "/" + entry.participant});
    person.participants[lab] = entry.participant;
  }
}

// Whoever had the identifier loses it, so that no export names the wrong person by it.
void Directory::give(PersonId id, const Identifier& identifier) {
  if (const PersonId earlier = holders_.try_emplace(identifier, id).first->second; earlier != id) {
    Person& loser = ledger_.people[earlier];
    loser.identifiers.erase(identifier);
    for (const auto field : kIdentityFields) {
      Identity alone;
      alone.*field = loser.who.*field;
      if (identifiers_of(alone).contains(identifier)) (loser.who.*field).clear();
    }
    std::erase_if(loser.participants, [&](const auto& number) {
      return identifier.value == number.first + "/" + number.second;
    });
  }
  holders_[identifier] = id;
  ledger_.people[id].identifiers.insert(identifier);
}

void Directory::hand_over(PersonId from, const Owners& to, const std::optional<std::string>& lab) {
  const auto is_meant = [&](const std::string& other) { return !lab || lab == other; };
  for (Submission& submission : ledger_.submissions) {
    if (!is_meant(submission.lab) || !submission.owners.contains(from)) continue;
    const MatchedBy earlier = submission.owners.extract(from).mapped();
    for (const auto& [id, by] : to) submission.owners.emplace(id, lab ? by : earlier);
  }
  for (Adjustment& adjustment : ledger_.adjustments) {
    if (!is_meant(adjustment.row.lab) || adjustment.people.erase(from) == 0) continue;
    for (const auto& [id, by] : to) adjustment.people.insert(id);
  }
  std::erase_if(ledger_.people[from].published, [&](const auto& mark) {
    for (const auto& [id, by] : to) {
      auto& published = ledger_.people[id].published;
      if (is_meant(mark.first) && !published[mark.first].score) published[mark.first] = mark.second;
    }
    return is_meant(mark.first);
  });
}

void Directory::merge(PersonId from, PersonId to) {
  if (ledger_.people[from].identifiers.empty() && ledger_.people[from].names.empty()) return;
  notices_.add("Found to be one student", describe(from) + " and " + describe(to));
  hand_over(from, {{to, MatchedBy::kNothing}}, std::nullopt);
  Person gone = std::exchange(ledger_.people[from], {.file_stem = ledger_.people[from].file_stem});
  for (const Identifier& identifier : gone.identifiers) give(to, identifier);
  for (const std::string& name : gone.names) {
    for (const std::string& spelling : spellings_of(name)) names_[spelling].erase(from);
    learn(to, {.who = {.name = name}}, false);
  }
  if (gone.is_on_a_roster) fill_gaps(ledger_.people[to].who, gone.who);
  ledger_.people[to].participants.merge(gone.participants);
}

std::optional<PersonId> Directory::holder(Identifier::Type type, const std::string& text) const {
  const auto found = holders_.find(identifier_of(type, text));
  return found == holders_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<PersonId> Directory::participant(const std::string& number,
                                               const std::string& lab) const {
  const auto found = holders_.find({Identifier::kParticipant, lab + "/" + number});
  return found == holders_.end() ? std::nullopt : std::optional(found->second);
}

People Directory::named(const std::string& name) const {
  People people;
  for (const std::string& spelling : spellings_of(name)) {
    if (const auto found = names_.find(spelling); found != names_.end())
      people.insert(found->second.begin(), found->second.end());
  }
  return people;
}

std::string Directory::describe(PersonId id) const {
  const Person& person = ledger_.people[id];
  return person.is_on_a_roster || person.alias.empty() ? describe_identity(person.who)
                                                       : person.alias;
}

}  // namespace warplab::classroom
