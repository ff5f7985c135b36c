// Upgrades an output folder of format 1. That format stored the scores, the files and their
// results, but only gradebook.csv and details.csv said which file was whose. The published scores
// are kept even if those two tables have been edited or removed.
#include <algorithm>

#include "base/fault.hpp"
#include "classroom/csv.hpp"
#include "classroom/names.hpp"
#include "classroom/stored_json.hpp"
#include "classroom/times.hpp"

namespace warplab::classroom {
namespace {

using Fields = std::map<std::string, std::string>;

std::vector<Fields> rows_in(const fs::path& file) {
  const auto is_header = [](const Cells& row) {
    return !row.empty() && row[0] == "student" ? 1 : 0;
  };
  std::vector<Fields> rows;
  try {
    const Spreadsheet sheet = read_spreadsheet(file, is_header);
    for (size_t i = sheet.header + 1; sheet.known > 0 && i < sheet.table.rows.size(); ++i) {
      const Cells& titles = sheet.table.rows[sheet.header];
      Fields& row = rows.emplace_back();
      for (size_t k = 0; k < std::min(titles.size(), sheet.table.rows[i].size()); ++k)
        row[titles[k]] = as_identifier(sheet.table.rows[i][k]);
    }
  } catch (const Fault&) {
    // The table has been moved or damaged, and the upgrade goes on without it.
  }
  return rows;
}

Fields row_with(const std::vector<Fields>& rows, const Fields& wanted) {
  const auto found = std::ranges::find_if(
      rows, [&](const Fields& row) { return std::ranges::includes(row, wanted); });
  return found == rows.end() ? Fields() : *found;
}

Submitter submitter_of(const std::string& key, const std::string& label) {
  const std::string own = key.substr(key.find(':') + 1);
  if (key.starts_with("folder:")) return {Submitter::kFolder, own};
  return {key.starts_with("canvas:") ? Submitter::kCanvas : Submitter::kMoodle,
          label.substr(0, label.rfind('_')), own};
}

StudentAnswer answer_in(Fields details, std::optional<double> score) {
  StudentAnswer answer{.status = score                             ? Status::kGraded
                                 : details["status"] == "refused"  ? Status::kRefused
                                 : details["status"] == "ungraded" ? Status::kUngraded
                                                                   : Status::kMissing,
                       .reason = details["reason"],
                       .path = details["file"],
                       .commit = details["commit"]};
  // The hash becomes a file name, and the table may have been edited.
  if (details["sha256"].find_first_not_of("0123456789abcdef") == std::string::npos)
    answer.sha256 = details["sha256"];
  if (!details["late"].empty()) answer.late = details["late"] == "yes";
  try {
    answer.time = parse_deadline(details["time"]);
    answer.time_source = details["time_source"];
  } catch (const Fault&) {
    answer.time_source = answer.sha256.empty() ? "" : "file";
  }
  // There may be earlier versions, which only the repository has.
  if (!answer.commit.empty()) answer.history.push_back({});
  answer.mark.results = static_cast<int>(score.value_or(0));
  return answer;
}

// The old environment's digest cannot be computed again. So this takes the folder of results that
// agrees with the most scores, and the newest if there is a tie.
void find_results(StoredLab& stored_lab, const Store& store) {
  const auto result_of = [&](const std::string& environment_digest, const StudentAnswer& answer) {
    std::optional<Result> result = store.result(environment_digest, answer.sha256);
    if (result && (answer.status != Status::kGraded || result->mark.score() != answer.mark.score()))
      result.reset();
    return result;
  };
  std::optional<std::pair<ptrdiff_t, fs::file_time_type>> best;
  std::error_code error;
  for (const fs::path& folder : fs::directory_iterator(store.folder() / "results", error)) {
    const std::string environment_digest = folder.filename();
    if (environment_digest.substr(0, environment_digest.rfind('-')) != stored_lab.lab.id) continue;
    const std::pair fit(
        std::ranges::count_if(stored_lab.entries,
                              [&](const StoredEntry& entry) {
                                return result_of(environment_digest, entry.answer).has_value();
                              }),
        fs::last_write_time(folder));
    if (best && fit < *best) continue;
    best = fit;
    stored_lab.lab.environment_digest = environment_digest;
  }
  for (StoredEntry& entry : stored_lab.entries) {
    if (const std::optional<Result> result =
            result_of(stored_lab.lab.environment_digest, entry.answer))
      entry.answer.mark = result->mark;
    else if (entry.answer.status == Status::kGraded)
      entry.answer.sha256.clear();
  }
}

GradedLab lab_named(const std::string& id, Fields details, const Store& store, const Kit& kit) {
  const fs::path folder = kit.root / "labs" / id;
  GradedLab lab = fs::exists(folder / "lab.toml") ? graded_lab_of(load_lab(folder), store)
                                                  : GradedLab{id, id, {.results = 100}};
  const int most = static_cast<int>(as_number(details["max_score"]).value_or(lab.max_score()));
  lab.points.results += most - lab.max_score();
  return lab;
}

}  // namespace

void upgrade_from_format_1(const Store& store, const Kit& kit) {
  std::optional<GradingEnvironment> environment;
  load_stored(store.folder() / "class.json", "seed", [&](const Json& json) {
    if (json["format"] == 1) environment = json.value("conditions", GradingEnvironment{});
  });
  if (!environment) return;

  const Published published = store.published();
  const std::vector<Fields> details = rows_in(store.output() / "details.csv");
  const std::vector<Fields> people = rows_in(store.output() / "gradebook.csv");
  std::set<std::string> labs;
  for (const auto& [key, student] : published.students) {
    for (const auto& [lab, score] : student.scores) labs.insert(lab);
  }
  for (const std::string& id : labs) {
    const Fields any_row = row_with(details, {{"lab", id}});
    StoredLab stored_lab{lab_named(id, any_row, store, kit)};
    stored_lab.lab.environment = *environment;
    for (const auto& [key, student] : published.students) {
      const std::optional<double> score =
          student.scores.contains(id) ? std::optional(student.scores.at(id)) : std::nullopt;
      const Fields row = row_with(details, {{"student", student.label}, {"lab", id}});
      if (row.empty() && !score) continue;
      Fields person = row_with(people, {{"student", student.label}});
      const Submitter submitter = submitter_of(key, person["submission"]);
      StoredEntry& entry =
          stored_lab.entries.emplace_back(StoredEntry{student.label,
                                                      {.name = person["name"],
                                                       .id = person["id"],
                                                       .email = person["email"],
                                                       .section = person["section"]},
                                                      !person["matched_by"].empty(),
                                                      answer_in(row, score)});
      entry.answer.submitter = submitter;
      entry.answer.matched_by = person["matched_by"];
      if (submitter.origin == Submitter::kCanvas && is_number(submitter.id))
        entry.person.canvas_id = submitter.id;
      if (submitter.origin == Submitter::kMoodle) entry.person.participant = submitter.id;
    }
    find_results(stored_lab, store);
    save_stored_lab(store, stored_lab);
  }
  store.save(store.state().value_or(ClassState{}));
}

}  // namespace warplab::classroom
