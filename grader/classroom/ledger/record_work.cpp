#include "classroom/ledger/record_work.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "classroom/ledger/likeness.hpp"
#include "classroom/ledger/matching.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

bool has_same_files(const Submission& a, const Submission& b) {
  return a.version.receipt == b.version.receipt && a.version.sha256 == b.version.sha256 &&
         a.version.problem == b.version.problem && a.written == b.written;
}

// A later download may know more about a submission that is already recorded.
void add_evidence(Submission& known, const Submission& found) {
  Version& version = known.version;
  const Version& news = found.version;
  if (version.sha256.empty()) version.sha256 = news.sha256;
  if (news.time) {
    version.time = news.time;
    version.evidence = news.evidence;
    version.reference = news.reference;
  }
  if (news.existed_by && (!version.existed_by || news.existed_by < version.existed_by))
    version.existed_by = news.existed_by;
  if (news.marked_late && version.marked_late != false) version.marked_late = news.marked_late;
  if (!found.canvas_file.empty()) known.canvas_file = found.canvas_file;
  if (known.team.empty()) known.team = found.team;
  known.downloads.insert(found.downloads.begin(), found.downloads.end());
}

class WorkRecorder {
 public:
  WorkRecorder(Ledger& ledger, Directory& directory, const NewWork& work, Notices& notices)
      : ledger_(ledger), directory_(directory), work_(work), notices_(notices) {
    for (size_t i = 0; i < ledger.submissions.size(); ++i) {
      const Submission& submission = ledger.submissions[i];
      earlier(submission).push_back(i);
      if (submission.team.empty() && !submission.version.sha256.empty())
        worked_alone_.insert({submission.owners.begin()->first, submission.lab});
    }
  }

  void record() {
    const std::vector<Delivery>& deliveries = work_.download.deliveries;
    const std::vector<Match> matches =
        match_deliveries(work_.download, ledger_, directory_, work_.labs.front(), work_.prefix);
    for (size_t i = 0; i < deliveries.size(); ++i) settle_sender(deliveries[i].sender, matches[i]);
    if (work_.has_roster &&
        std::ranges::all_of(matches, [](const Match& match) { return match.owners().empty(); }))
      notices_.add("Nobody matches the roster",
                   "For repositories it needs a column of logins, and --prefix says what stands "
                   "before them in the folders' names.");
    for (size_t lab = 0; lab < work_.labs.size(); ++lab) {
      const auto is_untouched = [&](size_t delivery) {
        const Version& present = work_.answers[delivery][lab].present;
        return present.receipt == Receipt::kMissing ||
               present.sha256 == ledger_.labs.at(work_.labs[lab]).skeleton;
      };
      std::map<PersonId, size_t> claims;  // how many deliveries of this lab name each person
      for (size_t i = 0; i < deliveries.size(); ++i) {
        if (is_untouched(i)) continue;
        for (const auto& [id, by] : matches[i].owners()) ++claims[id];
      }
      added_.clear();
      for (size_t i = 0; i < deliveries.size(); ++i) {
        Submission found{.lab = work_.labs[lab],
                         .sender = deliveries[i].sender,
                         .owners = matches[i].owners(),
                         .team = matches[i].team,
                         .downloads = {work_.source}};
        // A repository that its owners have left for another must not compete with their work.
        const auto has_work = [&](const auto& owner) { return claims[owner.first] > 0; };
        if (is_untouched(i) && std::erase_if(found.owners, has_work) > 0 && found.owners.empty())
          continue;
        drop_members_with_other_work(found, claims);
        record_answer(std::move(found), deliveries[i], work_.answers[i][lab]);
      }
    }
  }

 private:
  static std::string where(const Submission& found) {
    return found.sender.label() + ", " + found.lab;
  }

  std::vector<size_t>& earlier(const Submission& found) {
    return by_sender_[found.lab + "\n" + found.sender.key()];
  }

  Submission* last_where(const Submission& found, const auto& fits) {
    const std::vector<size_t>& indices = earlier(found);
    for (auto i = indices.rbegin(); i != indices.rend(); ++i) {
      if (fits(ledger_.submissions[*i])) return &ledger_.submissions[*i];
    }
    return nullptr;
  }

  std::string names_of(const Owners& owners) const {
    std::vector<std::string> names;
    for (const auto& [id, by] : owners) names.push_back(directory_.describe(id));
    return join_with(names, ", ");
  }

  // A student's own submission takes priority over the team's. Canvas does not say whether a file
  // is a group's, and it is not if another member has handed in alone before.
  void drop_members_with_other_work(Submission& found, std::map<PersonId, size_t>& claims) {
    const auto worked_alone = [&](const auto& owner) {
      return owner.second == MatchedBy::kTeam && worked_alone_.contains({owner.first, found.lab});
    };
    if (found.sender.origin == Origin::kCanvas && std::ranges::any_of(found.owners, worked_alone)) {
      std::erase_if(found.owners, [](const auto& one) { return one.second == MatchedBy::kTeam; });
      found.team.clear();
    }
    std::erase_if(found.owners, [&](const auto& owner) {
      if (owner.second != MatchedBy::kTeam || claims[owner.first] <= 1) return false;
      notices_.add("Matched, but worth a look",
                   fmt::format("{}: another submission names {} of this team", where(found),
                               directory_.describe(owner.first)));
      return true;
    });
  }

  // What the sender's name says of the person behind it.
  RosterEntry entry_of(const Sender& sender) const {
    if (sender.anonymous || sender.origin == Origin::kGradescope) return {};
    if (sender.origin == Origin::kFolder) {
      const std::string login = login_of(sender, work_.prefix);
      return {.who = {.login = ledger_.team_logins.contains(fold_case(login)) ? "" : login}};
    }
    const std::string name = sender.name == "Participant" ? "" : one_line(sender.name);
    if (sender.origin == Origin::kCanvas) return {.who = {.name = name, .canvas_id = sender.id}};
    return {.who = {.name = name}, .participant = sender.id};
  }

  // Work that matched nobody was recorded for a stand-in, who gives way once somebody matches.
  void settle_sender(const Sender& sender, const Match& match) {
    const Owners owners = match.owners();
    const std::optional<PersonId> stand_in = directory_.holder(Identifier::kSender, sender.key());
    if (stand_in && !owners.empty() && !owners.contains(*stand_in) &&
        !ledger_.people[*stand_in].is_on_a_roster) {
      for (const std::string& lab : work_.labs) directory_.hand_over(*stand_in, owners, lab);
      if (match.individual) directory_.merge(*stand_in, *match.individual);
    }
    if (match.by == MatchedBy::kName && match.individual && sender.origin != Origin::kFolder)
      directory_.learn(*match.individual, entry_of(sender), false);

    const std::string caveat = sender.label() + (match.caveat.empty() ? "" : ": " + match.caveat);
    const bool is_on_roster = std::ranges::any_of(
        owners, [&](const auto& owner) { return ledger_.people[owner.first].is_on_a_roster; });
    if (work_.has_roster && !is_on_roster)
      notices_.add("Submitted, but not matched to the roster", caveat);
    else if (!owners.empty() && !match.caveat.empty())
      notices_.add("Matched, but worth a look", caveat);
  }

  Owners unmatched_owners(const Submission& found) {
    const Sender& sender = found.sender;
    const std::optional<PersonId> known = directory_.holder(Identifier::kSender, sender.key());
    if (!earlier(found).empty()) {
      const Owners& last = ledger_.submissions[earlier(found).back()].owners;
      if (!known || !last.contains(*known)) return last;
    }
    const PersonId id = known ? *known : directory_.add();
    RosterEntry entry = entry_of(sender);
    // A Moodle number that fits nobody on the roster may be a group's.
    if (work_.has_roster || directory_.participant(entry.participant, found.lab))
      entry.participant.clear();
    directory_.learn(id, entry, false);
    directory_.give(id, {Identifier::kSender, sender.key()});
    ledger_.people[id].alias =
        has_had_roster_ || entry.who.login.empty() ? sender.label() : entry.who.login;
    return {{id, MatchedBy::kNothing}};
  }

  void record_answer(Submission found, const Delivery& delivery, const Answer& answer) {
    const bool is_matched = !found.owners.empty();
    if (!is_matched) found.owners = unmatched_owners(found);
    for (const size_t i : earlier(found)) {
      Owners& owners = ledger_.submissions[i].owners;
      for (auto& [id, by] : owners) by = found.owners.contains(id) ? found.owners.at(id) : by;
      if (work_.rematch && is_matched && owners != found.owners) {
        if (i == earlier(found).back())
          notices_.add(
              "Given to other people by --rematch",
              where(found) + ": from " + names_of(owners) + " to " + names_of(found.owners));
        owners = found.owners;
      }
      // Gradescope itself says who has been added to a group since.
      if (found.sender.origin == Origin::kGradescope)
        owners.insert(found.owners.begin(), found.owners.end());
    }
    for (const Version& version : answer.history) {
      found.version = version;
      record_commit(found);
    }
    found.version = answer.present;
    found.written = answer.written;
    found.canvas_file = delivery.canvas_file;
    if (found.sender.origin == Origin::kMoodle) add_worksheet_time(found);
    if (!found.version.time && !found.version.existed_by) found.version.existed_by = work_.now;
    const Submission& recorded = record_present(found);

    if (recorded.owners.size() > 1)
      notices_.add("One mark for a team", where(found) + ": " + names_of(recorded.owners));
    if (std::ranges::any_of(found.owners, [&](const auto& owner) {
          return !recorded.owners.contains(owner.first);
        })) {
      notices_.add("Work that stays with those who handed it in; --rematch follows the roster",
                   fmt::format("{}: recorded for {}, and the roster now says {}", where(found),
                               names_of(recorded.owners), names_of(found.owners)));
    }
  }

  void add_worksheet_time(Submission& found) {
    const auto owner = std::ranges::find_if(
        found.owners, [&](const auto& one) { return work_.worksheet_times.contains(one.first); });
    if (owner == found.owners.end()) return;
    const std::string& text = work_.worksheet_times.at(owner->first);
    if (last_where(found, [&](const Submission& other) {
          return other.version.reference == text && other.version.sha256 != found.version.sha256;
        })) {
      return notices_.add(
          "No time, since the worksheet has that of another version; give it as `submitted`",
          where(found));
    }
    try {
      found.version.time = parse_time(text, Instant::kFirst, work_.time_zone);
      found.version.evidence = Evidence::kMoodle;
      found.version.reference = text;
    } catch (const Fault& fault) {
      if (!ledger_.policy_of(found.lab).due && !ledger_.labs.at(found.lab).deadline) return;
      throw Fault(work_.time_zone.empty()
                      ? "Moodle's worksheet does not say which time zone its times are in. Put "
                        "time_zone = \"Europe/Berlin\" or the like in the term file, or set TZ"
                      : std::string("the worksheet's 'Last modified (submission)': ") +
                            fault.what());
    }
  }

  void record_commit(const Submission& found) {
    Submission* known = last_where(found, [&](const Submission& other) {
      return other.version.reference == found.version.reference ||
             (!found.version.time && other.version.sha256 == found.version.sha256);
    });
    if (known == nullptr) return add(found);
    Submission evidence = found;
    evidence.downloads.clear();  // the download holds it, but not as the latest version
    add_evidence(*known, evidence);
  }

  // A file that this same download held before is not new, even if another download has brought a
  // later one since. But a download that goes back to an earlier file brings that file anew.
  const Submission& record_present(const Submission& found) {
    const Version& version = found.version;
    Submission* last = last_where(found, [](const Submission&) { return true; });
    Submission* last_from_here = last_where(
        found, [&](const Submission& other) { return other.downloads.contains(work_.source); });
    Submission* same_time = last_where(found, [&](const Submission& other) {
      return version.time && other.version.reference == version.reference;
    });
    for (Submission* known : {last, last_from_here != nullptr ? last_from_here : same_time}) {
      if (known == nullptr || !has_same_files(*known, found) ||
          (version.time && known->version.time && known != same_time))
        continue;
      if (known != last && known->version.sha256 != last->version.sha256)
        notices_.add("This download has an earlier version than one on record", where(found));
      add_evidence(*known, found);
      return *known;
    }
    add(found);
    check_order(ledger_.submissions.size() - 1);
    return ledger_.submissions.back();
  }

  // Work belongs to those who first handed it in, whoever has joined the team since.
  void add(Submission found) {
    if (const Submission* same = last_where(found, [&](const Submission& other) {
          return !found.version.sha256.empty() && other.version.sha256 == found.version.sha256;
        }))
      found.owners = same->owners;
    earlier(found).push_back(ledger_.submissions.size());
    ledger_.submissions.push_back(std::move(found));
  }

  void check_order(size_t index) {
    const Submission& added = ledger_.submissions[index];
    if (added.version.sha256.empty()) return;
    for (const auto& [id, by] : added.owners) {
      const Submission& other = ledger_.submissions[added_.try_emplace(id, index).first->second];
      if (other.version.sha256 == added.version.sha256 ||
          (other.version.time && added.version.time))
        continue;
      throw Fault(fmt::format(
          "{} and {} are both {}'s answer to {}, and nothing says which is the later. Take one out",
          other.sender.label(), added.sender.label(), directory_.describe(id), added.lab));
    }
  }

  Ledger& ledger_;
  Directory& directory_;
  const NewWork& work_;
  Notices& notices_;
  bool has_had_roster_ = std::ranges::any_of(ledger_.people, &Person::is_on_a_roster);
  std::map<std::string, std::vector<size_t>> by_sender_;     // by lab and sender
  std::set<std::pair<PersonId, std::string>> worked_alone_;  // on which lab, before this run
  std::map<PersonId, size_t> added_;                         // in this run, for the present lab
};

}  // namespace

void record_work(Ledger& ledger, Directory& directory, const NewWork& work, Notices& notices) {
  WorkRecorder(ledger, directory, work, notices).record();
  for (const std::string& name : work.download.unclaimed)
    notices.add("Passed over, as no student's", name);
}

}  // namespace warplab::classroom
