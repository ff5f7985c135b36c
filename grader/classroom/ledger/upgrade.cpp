// Converts a store of format 1 or 2 into a ledger. Both kept the published scores, the files and
// their results. Format 2 kept who handed in which file in labs/LAB.json, and format 1 only in
// details.csv. The scores are kept even if the published tables have been edited or removed.
#include <algorithm>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "classroom/intake/csv.hpp"
#include "classroom/ledger/likeness.hpp"
#include "classroom/ledger/record_adjustments.hpp"
#include "classroom/ledger/reports.hpp"
#include "classroom/ledger/stored_json.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

using Fields = std::map<std::string, std::string>;

template <typename T = std::string>
T field(const StoredJson& json, const char* key) {
  T value{};
  read_field(json, key, value);
  return value;
}

StoredJson read_old_json(const fs::path& file) {
  StoredJson json = StoredJson::parse(fs::exists(file) ? read_file(file) : "{}", nullptr, false);
  if (!json.is_object())
    throw Fault(file.string() + " is damaged; restore it, or remove it and grade that lab again");
  return json;
}

// Returns the rows by their `student`, and for details.csv their `lab`.
std::map<std::string, Fields> rows_in(const fs::path& file) {
  std::map<std::string, Fields> rows;
  try {
    const Spreadsheet sheet = read_spreadsheet(file, "UTF-8", [](const Cells& row) {
      return !row.empty() && row[0] == "student" ? 1 : 0;
    });
    for (size_t i = sheet.header + 1; sheet.known > 0 && i < sheet.table.rows.size(); ++i) {
      const Cells& titles = sheet.table.rows[sheet.header];
      Fields row;
      for (size_t k = 0; k < std::min(titles.size(), sheet.table.rows[i].size()); ++k)
        row[titles[k]] = as_identifier(sheet.table.rows[i][k]);
      const std::string key = row["student"] + row["lab"];
      rows[key] = row;
    }
  } catch (const Fault&) {
    // The table has been moved or damaged, and the upgrade goes on without it.
  }
  return rows;
}

MatchedBy matched_by_named(const std::string& name) { return StoredJson(name).get<MatchedBy>(); }

// Format 2 numbered the statuses and the origins in these orders.
constexpr Receipt kOldStatuses[] = {Receipt::kAccepted, Receipt::kMissing, Receipt::kRefused,
                                    Receipt::kUnreadable};
constexpr Origin kOldOrigins[] = {Origin::kFolder, Origin::kCanvas, Origin::kMoodle};
constexpr const char* kOldKeyPrefixes[] = {"folder:", "canvas:", "moodle:"};

class Upgrader {
 public:
  Upgrader(const Store& store, const Kit& kit, Notices& notices)
      : store_(store), kit_(kit), notices_(notices) {}

  Ledger upgrade(const StoredJson& state) {
    ledger_.seed = field<uint64_t>(state, "seed");
    std::vector<StoredJson> labs;
    for (const fs::path& file : files_with_extension(store_.folder() / "labs", ".json")) {
      if (!file.filename().string().starts_with('.')) labs.push_back(read_old_json(file));
    }
    for (const StoredJson& lab : labs) find_team_logins(lab);
    for (const StoredJson& lab : labs) add_lab_of_format_2(lab);
    Directory directory(ledger_, {}, notices_);
    for (const auto& [key, student] : published_["students"].items())
      add_other_scores(directory, key, student, state);
    for (const auto& [label, row] : people_) person_labelled(directory, label);
    for (auto& [id, lab] : ledger_.labs) add_results(lab);
    for (Person& person : ledger_.people) {
      for (auto& [lab, mark] : person.published) mark.submissions = ledger_.submissions.size();
    }
    add_adjustments(directory);
    for (const auto& [name, old_hash] : field<Fields>(published_, "files")) {
      const fs::path path = store_.output() / name;
      const std::string bytes = fs::is_regular_file(path) ? read_file(path) : "";
      ledger_.outputs[name] = fingerprint(bytes) == old_hash ? sha256(bytes) : old_hash;
    }
    return ledger_;
  }

 private:
  // A student's label was their login, unless a team shared it.
  void find_team_logins(const StoredJson& stored) {
    for (const StoredJson& entry : stored.at("entries")) {
      const std::string login = field(entry.at("person"), "login");
      if (field<bool>(entry, "on_roster") && !login.empty() && field(entry, "student") != login)
        ledger_.team_logins.insert(fold_case(login));
    }
  }

  void add_lab_of_format_2(const StoredJson& stored) {
    StoredJson old = stored.at("lab");
    const StoredJson conditions = old.at("conditions");
    const std::string key = field(old, "edition");
    old.erase("edition");
    LabRecord& lab = ledger_.labs[field(old, "id")] = old.get<LabRecord>();
    lab.edition = {key, key, conditions.get<GradingEnvironment>(),
                   field<uint64_t>(conditions, "seed")};

    Directory directory(ledger_, {lab.id}, notices_);
    People taken;
    for (const StoredJson& entry : stored.at("entries")) {
      const StoredJson& answer = entry.at("answer");
      const MatchedBy by = matched_by_named(field(answer, "matched_by"));
      const StoredJson& old_sender = answer.at("sender");
      const size_t origin = field<size_t>(old_sender, "origin") % std::size(kOldOrigins);
      const Sender sender{kOldOrigins[origin], field(old_sender, "name"), field(old_sender, "id"),
                          field<bool>(old_sender, "anonymous")};
      RosterEntry known{entry.at("person").get<Identity>(),
                        field(entry.at("person"), "participant"),
                        field(entry.at("person"), "group")};
      if (ledger_.team_logins.contains(fold_case(known.who.login))) {
        if (known.who.username == known.who.login) known.who.username.clear();
        known.group = std::exchange(known.who.login, "");
      }

      const std::string label = field(entry, "student");
      std::optional<PersonId> id;
      try {
        id = directory.recognise({known}).front();
      } catch (const Fault&) {
        // Only the same label can still join them.
      }
      if (!id && by_label_.contains(label) &&
          compare(known.who, ledger_.people[by_label_.at(label)]).verdict != Likeness::kOther)
        id = by_label_.at(label);
      if (!id || taken.contains(*id)) id = directory.add();
      taken.insert(*id);
      if (by != MatchedBy::kTeam) by_sender_[sender.label()] = *id;
      describe_person(directory, *id, known, label, field<bool>(entry, "on_roster"));
      if (by == MatchedBy::kNothing) directory.give(*id, {Identifier::kSender, sender.key()});
      add_versions({lab.id,
                    sender,
                    {{*id, by}},
                    by == MatchedBy::kTeam ? letters_and_digits(known.group) : ""},
                   answer);

      const std::string own = sender.origin == Origin::kFolder ? sender.name : sender.id;
      StoredJson& student =
          published_["students"][by == MatchedBy::kTeam ? "student:" + label
                                                        : kOldKeyPrefixes[origin] + one_line(own)];
      take_scores(student["scores"], lab.id, *id);
    }
  }

  void describe_person(Directory& directory, PersonId id, const RosterEntry& known,
                       const std::string& label, bool is_on_roster) {
    directory.learn(id, known, is_on_roster);
    by_label_[label] = id;
    Person& person = ledger_.people[id];
    person.team = letters_and_digits(known.group);
    person.alias = label;
    person.is_on_a_roster |= is_on_roster;
    // The table may have been edited, and the stem becomes a file name.
    const std::string stem = fs::path(row_of(people_, label)["feedback"]).stem();
    if (!stem.empty() && !stem.starts_with('.') && stems_.insert(fold_case(stem)).second)
      person.file_stem = stem;
  }

  // The dates of files and uploads were no evidence, and are dropped. A version that no deadline
  // had selected was never read, and so has no hash until its repository is given again.
  void add_versions(Submission submission, const StoredJson& answer) {
    const std::string head = field(answer, "commit");
    const StoredJson history = answer.value("history", StoredJson::array());
    for (auto old = history.rbegin(); old != history.rend(); ++old) {
      const std::string commit = field(*old, "commit");
      if (commit.empty() || commit == head ||
          (field<bool>(*old, "is_read") && field(*old, "sha256").empty()))
        continue;
      submission.version = {Receipt::kAccepted,    "",    kernel_path(submission.lab),
                            field(*old, "sha256"), "",    field<time_t>(*old, "time"),
                            Evidence::kCommit,     commit};
      add_submission(submission);
    }
    const std::string hash = field(answer, "sha256");
    const Receipt receipt = kOldStatuses[field<size_t>(answer, "status") % std::size(kOldStatuses)];
    if (hash.empty() && receipt == Receipt::kAccepted) return;  // only its score was known
    submission.version = {hash.empty() ? receipt : Receipt::kAccepted,
                          hash.empty() ? field(answer, "reason") : "", field(answer, "path"), hash,
                          field(answer, "rival")};
    if (!head.empty()) {
      submission.version.time = field<std::optional<time_t>>(answer, "time");
      submission.version.evidence = Evidence::kCommit;
      submission.version.reference = head;
    }
    if (submission.sender.origin == Origin::kCanvas)
      submission.version.marked_late = field<std::optional<bool>>(answer, "late");
    if (const std::string written = field(answer, "written"); !written.empty())
      submission.written = {{"answers.md", written, ""}};
    add_submission(submission);
  }

  // Each member of a team had a copy of its submission.
  void add_submission(const Submission& submission) {
    const std::string key = submission.lab + submission.sender.key() + "\n" +
                            submission.version.reference + submission.version.sha256;
    const auto [place, is_new] = places_.try_emplace(key, ledger_.submissions.size());
    if (is_new) ledger_.submissions.push_back(submission);
    Submission& shared = ledger_.submissions[place->second];
    shared.owners.insert(*submission.owners.begin());
    if (shared.team.empty()) shared.team = submission.team;
  }

  // Moves the lab's scores out of those that are left to place.
  void take_scores(StoredJson& scores, const std::string& lab, PersonId id) {
    if (!scores.is_object()) return;
    PublishedMark& mark = ledger_.people[id].published[lab];
    if (!mark.score) read_field(scores, lab.c_str(), mark.score);
    if (!mark.written) read_field(scores, (lab + " written").c_str(), mark.written);
    mark.is_inherited = mark.score.has_value();
    mark.basis.policy = field<bool>(published_, "had_term") ? "" : kNoPolicy;
    scores.erase(lab);
    scores.erase(lab + " written");
  }

  static Fields row_of(const std::map<std::string, Fields>& rows, const std::string& key) {
    return rows.contains(key) ? rows.at(key) : Fields();
  }

  PersonId person_labelled(Directory& directory, const std::string& label) {
    if (by_label_.contains(label)) return by_label_.at(label);
    Fields row = row_of(people_, label);
    RosterEntry known{
        {.name = row["name"], .id = row["id"], .email = row["email"], .section = row["section"]}};
    if (label != row["name"] && label != row["id"] && label != row["email"] &&
        label.find(' ') == std::string::npos)
      (label.find('@') == std::string::npos ? known.who.login : known.who.email) = label;
    const bool has_sent = row["matched_by"] != "team" && by_sender_.contains(row["submission"]);
    const PersonId id = has_sent ? by_sender_.at(row["submission"]) : directory.add();
    const bool is_on_roster =
        !row["status"].empty() && (!row["matched_by"].empty() || row["submission"].empty());
    describe_person(directory, id, known, label, is_on_roster);
    ledger_.people[id].is_on_last_roster = is_on_roster;
    return id;
  }

  // Places the scores that have no stored submission: those set by hand, those of students who were
  // absent from a later download, and all those of format 1.
  void add_other_scores(Directory& directory, const std::string& key, StoredJson& student,
                        const StoredJson& state) {
    const std::string label = field(student, "label");
    for (const auto& [column, score] : field<std::map<std::string, double>>(student, "scores")) {
      const std::string lab = column.substr(0, column.rfind(" written"));
      const PersonId id = person_labelled(directory, label);
      if (!ledger_.labs.contains(lab)) add_lab_of_format_1(lab, label, state);
      take_scores(student["scores"], lab, id);
      if (state.at("format") != 1 || !details_.contains(label + lab)) continue;

      Fields row = details_.at(label + lab);
      const std::string own = key.substr(key.find(':') + 1);
      const std::string sent = row_of(people_, label)["submission"];
      const Sender sender =
          key.starts_with("folder:")
              ? Sender{Origin::kFolder, own}
              : Sender{key.starts_with("canvas:") ? Origin::kCanvas : Origin::kMoodle,
                       sent.substr(0, sent.rfind('_')), own};
      const MatchedBy by = matched_by_named(row_of(people_, label)["matched_by"]);
      if (by == MatchedBy::kNothing) directory.give(id, {Identifier::kSender, sender.key()});
      if (sender.origin == Origin::kCanvas && is_digits(own))
        directory.learn(id, {{.canvas_id = own}}, false);
      // The hash becomes a file name, and the table may have been edited.
      const bool is_hash = row["sha256"].find_first_not_of("0123456789abcdef") == std::string::npos;
      StoredJson answer = {{"path", row["file"]}, {"sha256", is_hash ? row["sha256"] : ""}};
      if (!row["late"].empty()) answer["late"] = row["late"] == "yes";
      try {
        answer["time"] = parse_time(row["time"], Instant::kFirst);
        answer["commit"] = row["commit"];
      } catch (const Fault&) {
        // It had no time.
      }
      add_versions({lab, sender, {{id, by}}}, answer);
    }
  }

  void add_lab_of_format_1(const std::string& id, const std::string& label,
                           const StoredJson& state) {
    const fs::path folder = kit_.root / "labs" / id;
    LabRecord& lab = ledger_.labs[id] = {id, id, {.results = 100}};
    if (fs::exists(folder / "lab.toml")) describe_lab(lab, load_lab(folder), store_);
    const double most = as_number(row_of(details_, label + id)["max_score"]).value_or(0);
    if (most > 0) lab.points.results += static_cast<int>(most) - lab.max_score();
    lab.edition = {.lab_hash = id,
                   .environment = field<GradingEnvironment>(state, "conditions"),
                   .seed = ledger_.seed};
  }

  // Format 1 did not name a lab's folder of results. So this takes the one that agrees with the
  // most scores, and the newest if there is a tie.
  void find_edition(LabRecord& lab) const {
    std::optional<std::pair<ptrdiff_t, fs::file_time_type>> best;
    std::error_code error;
    for (const fs::path& folder : fs::directory_iterator(store_.folder() / "results", error)) {
      const std::string key = folder.filename();
      if (key.substr(0, key.rfind('-')) != lab.id) continue;
      const auto agrees = [&](const Submission& submission) {
        const std::optional<StoredReport> stored = store_.report({key}, submission.version.sha256);
        const Person& person = ledger_.people[submission.owners.begin()->first];
        return stored && submission.lab == lab.id &&
               stored->report.score() == person.published.at(lab.id).score;
      };
      const std::pair fit(std::ranges::count_if(ledger_.submissions, agrees),
                          fs::last_write_time(folder));
      if (best && fit < *best) continue;
      best = fit;
      lab.edition.key = key;
    }
  }

  void add_results(LabRecord& lab) const {
    if (lab.edition.key.empty()) find_edition(lab);
    for (const Submission& submission : ledger_.submissions) {
      if (submission.lab == lab.id) enter_result(lab, submission.version.sha256, store_);
    }
  }

  // Those releases kept the file as it was saved, and took what was not UTF-8 for Windows-1252, or
  // for UTF-16 if it had zeros.
  void add_adjustments(const Directory& directory) {
    const fs::path file = store_.folder() / "adjustments.csv";
    if (!fs::exists(file)) return;
    const std::string bytes = read_file(file);
    const size_t zero = bytes.find('\0');
    const char* encoding = zero != std::string::npos ? (zero % 2 == 1 ? "UTF-16LE" : "UTF-16BE")
                           : decode(bytes)           ? "UTF-8"
                                                     : "WINDOWS-1252";
    try {
      for (AdjustmentRow& row : read_adjustments(file, known_labs(ledger_, kit_), encoding, "")) {
        row.place.erase(0, store_.output().string().size() + 1);
        ledger_.adjustments.push_back({row});
      }
    } catch (const Fault& fault) {
      notices_.add("Stored adjustments that cannot be read; give them again", fault.what());
    }
    Notices repeated_later;
    settle_adjustments(ledger_, directory, repeated_later);
  }

  const Store& store_;
  const Kit& kit_;
  Notices& notices_;
  Ledger ledger_;
  StoredJson published_ = read_old_json(store_.folder() / "published.json");
  std::map<std::string, Fields> people_ = rows_in(store_.output() / "gradebook.csv");
  std::map<std::string, Fields> details_ = rows_in(store_.output() / "details.csv");
  std::map<std::string, PersonId> by_label_;
  std::map<std::string, PersonId> by_sender_;
  std::map<std::string, size_t> places_;
  std::set<std::string> stems_;
};

}  // namespace

Ledger upgrade_ledger(const StoredJson& state, const Store& store, const Kit& kit,
                      Notices& notices) {
  return Upgrader(store, kit, notices).upgrade(state);
}

StoredReport upgrade_report(const StoredJson& result) {
  const StoredJson& mark = result.at("mark");
  StoredReport stored{.report = {.results = {field<int>(mark, "results")},
                                 .synchronisation = {field<int>(mark, "synchronisation")},
                                 .speed_points = {field<int>(mark, "speed_points")},
                                 .speed = {.seconds = field<double>(mark, "seconds"),
                                           .speedup = field<double>(mark, "speedup")}},
                      .text = field(result, "feedback")};
  std::vector<Finding>& findings = stored.report.findings;
  const StoredJson first = mark.value("first_error", StoredJson::object());
  for (const StoredJson& mistake : mark.value("mistakes", StoredJson::array())) {
    const std::optional<Kind> kind = kind_named(field(mistake, "kind"));
    if (!kind) continue;
    const bool is_first = field(first, "kind") == field(mistake, "kind");
    findings.insert(is_first ? findings.begin() : findings.end(),
                    {.kind = *kind,
                     .message = is_first ? field(first, "detail") : "",
                     .explanation = field(mistake, "detail")});
  }
  for (const StoredJson& line : result.value("lines", StoredJson::array())) {
    if (findings.empty()) break;
    findings.push_back({.kind = findings.front().kind,
                        .message = line.at(1).get<std::string>(),
                        .sites = {{"kernel.cu", line.at(0).get<int>()}}});
  }
  return stored;
}

}  // namespace warplab::classroom
