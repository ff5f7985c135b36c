// The JSON of the files in a store. A field that an earlier format lacks keeps its default.
#pragma once

#include <nlohmann/json.hpp>
#include <utility>

#include "classroom/stored_labs.hpp"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) {
    to = value ? json(*value) : json(nullptr);
  }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional<T>(from.get<T>());
  }
};

#define WARPLAB_STORED NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

namespace warplab {

WARPLAB_STORED(SourceLine, file, line)
namespace sim {
WARPLAB_STORED(Bottleneck, what, line)
}
WARPLAB_STORED(Part, score, max_score)
WARPLAB_STORED(Points, results, synchronisation, speed)
WARPLAB_STORED(Speed, source, card, seconds, baseline_seconds, floor_seconds, spread, speedup,
               target, limit)
WARPLAB_STORED(LabReport, id, results, synchronisation, speed_points, cases_passed, cases,
               cases_left_out, largest_case, provisional, speed)

namespace classroom {

using Json = nlohmann::json;

WARPLAB_STORED(GradingEnvironment, seed, rounds, kit, compiler, toolchain, speed, card, gpu,
               profile, options)
WARPLAB_STORED(Mistake, kind, detail)
WARPLAB_STORED(Mark, results, synchronisation, speed_points, speedup, seconds, mistakes, doubt,
               first_error, device_code)
WARPLAB_STORED(Result, mark, feedback, lines, outline, target)
WARPLAB_STORED(ClassState, seed, rounds)
WARPLAB_STORED(Published::Student, label, scores)
WARPLAB_STORED(Published, students, files, had_term)
WARPLAB_STORED(FileToGrade, lab, sha256)
WARPLAB_STORED(GradingPlan, seed, rounds, tasks, labs, secrets, work)
WARPLAB_STORED(Person, name, login, id, email, section, canvas_id, sis_login, username, participant,
               graded_at, group)
WARPLAB_STORED(Submitter, origin, name, id, anonymous)
WARPLAB_STORED(Version, commit, time, is_read, sha256, mark)

// The next two types list their keys, since some differ from the names of the members.
inline auto field_writer(Json& json) {
  return [&json](const char* key, const auto& value) { json[key] = value; };
}

inline auto field_reader(const Json& json) {
  return [&json](const char* key, auto& value) { value = json.value(key, std::as_const(value)); };
}

template <typename T, typename Visit>
void for_each_answer_field(T& answer, Visit visit) {
  visit("status", answer.status);
  visit("reason", answer.reason);
  visit("path", answer.path);
  visit("sha256", answer.sha256);
  visit("commit", answer.commit);
  visit("time", answer.time);
  visit("time_source", answer.time_source);
  visit("late", answer.late);
  visit("mark", answer.mark);
  visit("rival", answer.other_candidate);
  visit("written", answer.written);
  visit("history", answer.history);
  visit("sender", answer.submitter);
  visit("matched_by", answer.matched_by);
}

inline void to_json(Json& json, const StudentAnswer& answer) {
  for_each_answer_field(answer, field_writer(json));
}
inline void from_json(const Json& json, StudentAnswer& answer) {
  for_each_answer_field(answer, field_reader(json));
}

template <typename T, typename Visit>
void for_each_lab_field(T& lab, Visit visit) {
  visit("id", lab.id);
  visit("title", lab.title);
  visit("points", lab.points);
  visit("target", lab.target);
  visit("skeleton", lab.skeleton);
  visit("edition", lab.environment_digest);
  visit("conditions", lab.environment);
  visit("deadline", lab.deadline);
}

inline void to_json(Json& json, const GradedLab& lab) {
  for_each_lab_field(lab, field_writer(json));
}
inline void from_json(const Json& json, GradedLab& lab) {
  for_each_lab_field(lab, field_reader(json));
}

WARPLAB_STORED(StoredEntry, student, person, on_roster, answer)
WARPLAB_STORED(StoredLab, lab, entries)

constexpr int kStoreFormat = 2;

// Formats the JSON for a file of the store, and adds the format's number.
std::string stored_text(Json json);

// Calls `take` if the file is there. Throws Fault if it is damaged, as it is without the key
// `needed`.
void load_stored(const fs::path& file, const char* needed,
                 const std::function<void(const Json&)>& take);

}  // namespace classroom
}  // namespace warplab
