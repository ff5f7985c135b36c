// The JSON of the files in a store. A field that an earlier format lacks keeps its default.
#pragma once

#include <nlohmann/json.hpp>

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

WARPLAB_STORED(Conditions, seed, rounds, kit, compiler, toolchain, speed, card, gpu, profile,
               options)
WARPLAB_STORED(Mistake, kind, detail)
WARPLAB_STORED(Mark, results, synchronisation, speed_points, speedup, seconds, mistakes, doubt,
               first_error, device_code)
WARPLAB_STORED(Result, mark, feedback, lines, outline, target)
WARPLAB_STORED(Record, seed, rounds)
WARPLAB_STORED(Published::Student, label, scores)
WARPLAB_STORED(Published, students, files, had_term)
WARPLAB_STORED(Work, lab, sha256)
WARPLAB_STORED(Plan, seed, rounds, tasks, labs, secrets, work)
WARPLAB_STORED(Person, name, login, id, email, section, canvas_id, sis_login, username, participant,
               graded_at, group)
WARPLAB_STORED(Sender, origin, name, id, anonymous)
WARPLAB_STORED(Version, commit, time, is_read, sha256, mark)
WARPLAB_STORED(Answer, status, reason, path, sha256, commit, time, time_source, late, mark, rival,
               written, history, sender, matched_by)
WARPLAB_STORED(SheetEntry, student, person, on_roster, answer)
WARPLAB_STORED(GradedLab, id, title, points, target, skeleton, edition, conditions, deadline)
WARPLAB_STORED(Sheet, lab, entries)

using Json = nlohmann::json;

constexpr int kStoreFormat = 2;

// With the format's number.
std::string stored_text(Json json);

// Calls `take` if the file is there. Throws Fault if it is damaged, as it is without the key
// `needed`.
void load_stored(const fs::path& file, const char* needed,
                 const std::function<void(const Json&)>& take);

}  // namespace classroom
}  // namespace warplab
