// Knows the ledger's people by their identifiers and names, and recognises them on later rosters.
#pragma once

#include "classroom/ledger/ledger.hpp"
#include "classroom/notices.hpp"

namespace warplab::classroom {

using Teams = std::map<std::string, People>;

class Directory {
 public:
  // Moodle's participant numbers are taken to be those of an assignment for `labs`.
  Directory(Ledger& ledger, std::vector<std::string> labs, Notices& notices);

  // Adds the roster's new people, and updates the others. Returns each entry's person. Throws Fault
  // if it is unclear who an entry is.
  std::vector<PersonId> enrol(const Roster& roster);

  // Returns the known person, if any, whom each of these different people is. Throws likewise.
  std::vector<std::optional<PersonId>> recognise(const std::vector<RosterEntry>& entries);

  PersonId add();
  // Records the entry's identifiers and name. Its fields replace the person's own only if it is
  // `authoritative`, and otherwise fill the gaps.
  void learn(PersonId id, const RosterEntry& entry, bool authoritative);
  void give(PersonId id, const Identifier& identifier);

  // Gives others the work, adjustments and marks of `from`: those of one lab, or else all.
  void hand_over(PersonId from, const Owners& to, const std::optional<std::string>& lab);
  void merge(PersonId from, PersonId to);

  std::optional<PersonId> holder(Identifier::Type type, const std::string& text) const;
  std::optional<PersonId> participant(const std::string& number, const std::string& lab) const;
  People named(const std::string& name) const;
  std::string describe(PersonId id) const;

  // The teams of this run's roster, by fold_case of a login and by letters_and_digits of a group.
  const Teams& teams_by_login() const { return teams_by_login_; }
  const Teams& teams_by_group() const { return teams_by_group_; }

 private:
  using Recognised = std::vector<std::optional<PersonId>>;

  void find_team_logins(const std::vector<RosterEntry>& entries);
  People holders_for(const RosterEntry& entry) const;
  std::optional<PersonId> formerly(const RosterEntry& entry) const;
  void recognise_by_identifiers(const std::vector<RosterEntry>& entries, Recognised& found);
  void recognise_by_names(const std::vector<RosterEntry>& entries, Recognised& found) const;
  [[noreturn]] void refuse(const RosterEntry& entry, PersonId person) const;

  Ledger& ledger_;
  std::vector<std::string> labs_;
  Notices& notices_;
  std::map<Identifier, PersonId> holders_;
  std::map<std::string, People> names_;  // by each spelling
  Teams teams_by_login_;
  Teams teams_by_group_;
};

}  // namespace warplab::classroom
