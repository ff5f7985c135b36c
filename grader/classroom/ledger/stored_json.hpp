// The JSON of the files in a store. Fields and the values of enums go by name, and a field that a
// file lacks keeps its default. To store a new member of a struct, add it to the struct's line.
#pragma once

#include <nlohmann/json.hpp>

#include "classroom/ledger/store.hpp"

namespace warplab {

using StoredJson = nlohmann::json;

// The library's own conversions of containers and structs would take seconds longer to compile.
template <typename T>
void write_value(StoredJson& json, const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    json = value;
  } else if constexpr (requires { value.has_value(); }) {
    if (value) write_value(json, *value);
  } else if constexpr (requires { value.begin()->first.c_str(); }) {
    for (const auto& [key, item] : value) write_value(json[key], item);
  } else if constexpr (requires { value.begin()->first; }) {
    for (const auto& [key, item] : value) write_value(json[std::to_string(key)], item);
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) write_value(json[json.size()], item);
  } else {
    to_json(json, value);
  }
}

template <typename T>
void read_value(const StoredJson& json, T& value) {
  if (json.is_null()) return;
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    json.get_to(value);
  } else if constexpr (requires { value.has_value(); }) {
    read_value(json, value.emplace());
  } else if constexpr (requires { value.begin()->first.c_str(); }) {
    for (const auto& item : json.items()) read_value(item.value(), value[item.key()]);
  } else if constexpr (requires { value.begin()->first; }) {
    for (const auto& item : json.items())
      read_value(item.value(), value[std::strtoull(item.key().c_str(), nullptr, 10)]);
  } else if constexpr (requires { value.begin(); }) {
    for (const StoredJson& item : json) {
      typename T::value_type element{};
      read_value(item, element);
      value.insert(value.end(), std::move(element));
    }
  } else {
    from_json(json, value);
  }
}

inline void write_value(StoredJson& json, const Facts& facts) {
  for (const auto& [fact, text] : facts) json[std::string(fact.name())] = text;
}

// A stored finding has its words already, so a fact that the kit no longer has is not missed.
inline void read_value(const StoredJson& json, Facts& facts) {
  for (const auto& item : json.items()) {
    if (const std::optional<Fact> fact = Fact::named(item.key())) item.value().get_to(facts[*fact]);
  }
}

template <typename T>
void read_field(const StoredJson& json, const char* key, T& value) {
  if (const auto found = json.find(key); found != json.end()) read_value(*found, value);
}

template <typename T>
void write_field(StoredJson& json, const char* key, const T& value) {
  if constexpr (requires { value.empty(); }) {
    if (value.empty()) return;
  }
  write_value(json[key], value);
}

#define WARPLAB_READ_FIELD(name) read_field(json, #name, value.name);
#define WARPLAB_WRITE_FIELD(name) write_field(json, #name, value.name);
#define WARPLAB_STORED(Type, ...)                                               \
  inline void to_json(StoredJson& json, const Type& value) {                    \
    json = StoredJson::object();                                                \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPLAB_WRITE_FIELD, __VA_ARGS__)) \
  }                                                                             \
  inline void from_json(const StoredJson& json, Type& value) {                  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPLAB_READ_FIELD, __VA_ARGS__))  \
  }

// An unknown name reads as the first of the list.
#define WARPLAB_NAMED(Type, ...)                                            \
  inline constexpr auto names_of_values(Type) {                             \
    using enum Type;                                                        \
    return std::to_array<std::pair<Type, std::string_view>>({__VA_ARGS__}); \
  }                                                                         \
  inline void to_json(StoredJson& json, Type value) {                       \
    for (const auto& [one, name] : names_of_values(value)) {                \
      if (one == value) json = std::string(name);                           \
    }                                                                       \
  }                                                                         \
  inline void from_json(const StoredJson& json, Type& value) {              \
    value = names_of_values(Type{}).front().first;                          \
    for (const auto& [one, name] : names_of_values(value)) {                \
      if (json.get_ref<const std::string&>() == name) value = one;          \
    }                                                                       \
  }

inline void to_json(StoredJson& json, Kind kind) { json = std::string(name_of(kind)); }
inline void from_json(const StoredJson& json, Kind& kind) {
  kind = kind_named(json.get<std::string>()).value_or(Kind::kCrash);
}
WARPLAB_NAMED(Severity, {kError, "error"}, {kDeduction, "deduction"}, {kWarning, "warning"})
WARPLAB_NAMED(HiddenCases, {kNone, "none"}, {kLeftOut, "left out"}, {kCounted, "counted"})
WARPLAB_NAMED(SpeedSource, {kNone, "none"}, {kModelled, "modelled"}, {kMeasured, "measured"})
WARPLAB_NAMED(CaseGroupResult::State, {kNotRun, "not run"}, {kRight, "right"}, {kWrong, "wrong"})

WARPLAB_STORED(CaseGroupResult, name, state)
WARPLAB_STORED(SourceLine, file, line)
namespace sim {
WARPLAB_STORED(Bottleneck, what, line)
}
WARPLAB_STORED(Loss, points, reason)
WARPLAB_STORED(Score, score, max_score, losses)
WARPLAB_STORED(Deduction, kind, points)
WARPLAB_STORED(Points, results, synchronisation, speed)
WARPLAB_STORED(Speed, source, card, seconds, baseline_seconds, floor_seconds, spread, speedup,
               target, limit, extrapolated_from, timed_case, is_sampled)
WARPLAB_STORED(Insertion, after, text)
// Finding::see holds views, so store.cpp writes and reads it.
WARPLAB_STORED(Finding, kind, severity, message, sites, explanation, where, output, count, facts,
               input, repeat, fix)
WARPLAB_STORED(LabReport, id, title, results, synchronisation, speed_points, cases_passed, cases,
               cases_left_out, largest_case, provisional, speed, findings, output, groups,
               unreached_lines, part, synchronisation_name, has_64_lanes, rules_were_checked,
               hidden_cases, deductions, speeds, parts)

namespace classroom {

WARPLAB_NAMED(Origin, {kFolder, "folder"}, {kCanvas, "canvas"}, {kMoodle, "moodle"},
              {kGradescope, "gradescope"})
WARPLAB_NAMED(Receipt, {kMissing, "missing"}, {kAccepted, "accepted"}, {kRefused, "refused"},
              {kUnreadable, "unreadable"})
WARPLAB_NAMED(Evidence, {kNone, "none"}, {kCommit, "commit"}, {kMoodle, "moodle"},
              {kGradescope, "gradescope"}, {kAdjustment, "adjustment"})
WARPLAB_NAMED(Component, {kCode, "code"}, {kWritten, "written"}, {kQuiz, "quiz"})
WARPLAB_NAMED(MatchedBy, {kNothing, "nothing"}, {kLogin, "login"}, {kId, "id"}, {kName, "name"},
              {kTeam, "team"})
WARPLAB_NAMED(Identifier::Type, {kSender, "sender"}, {kCanvasId, "canvas_id"}, {kId, "id"},
              {kEmail, "email"}, {kUsername, "username"}, {kLogin, "login"},
              {kParticipant, "participant"}, {kFormerly, "formerly"})

WARPLAB_STORED(StoredReport, report, lab_target)
WARPLAB_STORED(GradingEnvironment, kit, compiler, toolchain, speed, card, gpu, profile, options)
WARPLAB_STORED(Edition, key, lab_hash, environment, seed, regrades)
WARPLAB_STORED(LabPlan, folder, seed, regrades, binding, gpu, files)
WARPLAB_STORED(GradingPlan, labs, secrets, tasks)
WARPLAB_STORED(LatePolicy, grace_seconds, percent_per_day, percent_by_day, last_day, free_days)
WARPLAB_STORED(LabPolicy, due, weight, written_points, column, quiz_points)
WARPLAB_STORED(TermPolicy, time_zone, late, labs)
WARPLAB_STORED(Identity, name, login, id, email, section, canvas_id, sis_login, username)
WARPLAB_STORED(Identifier, type, value)
WARPLAB_STORED(Basis, file, times, adjustments, policy, lab, regrades)
WARPLAB_STORED(PublishedMark, score, written, basis, submissions, is_inherited, quiz)
WARPLAB_STORED(Person, who, identifiers, names, team, participants, alias, file_stem,
               is_on_a_roster, is_on_last_roster, published)
WARPLAB_STORED(Sender, origin, name, id, anonymous)
WARPLAB_STORED(Version, receipt, problem, path, sha256, other_candidate, time, evidence, reference,
               existed_by, marked_late)
WARPLAB_STORED(WrittenFile, path, sha256, problem)
WARPLAB_STORED(Submission, lab, sender, owners, team, version, written, canvas_file, downloads)
WARPLAB_STORED(AdjustmentRow, student, lab, component, due, submitted, score, is_withdrawn, reason,
               place)
WARPLAB_STORED(Adjustment, row, file, people, dated)
WARPLAB_STORED(Result, points, speedup, seconds, errors, message, rule, caveat, parts)
WARPLAB_STORED(PartRecord, name, max_score)
WARPLAB_STORED(LabRecord, id, title, points, target, skeleton, edition, deadline, results, parts)
WARPLAB_STORED(Ledger, seed, term, labs, people, team_logins, submissions, adjustments, outputs)

// These are in upgrade.cpp. They read formats 1 and 2, and throw Fault or StoredJson::exception.
Ledger upgrade_ledger(const StoredJson& state, const Store& store, const Kit& kit,
                      Notices& notices);
StoredReport upgrade_report(const StoredJson& result);

}  // namespace classroom
}  // namespace warplab
