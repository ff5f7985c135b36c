#include "course/lab.hpp"

#include <algorithm>

#include "base/finding.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

constexpr int kLabFormat = 2;
constexpr int kMaxPoints = 100000;

// In the order of Counter.
constexpr auto kCounterNames = std::to_array<std::string_view>(
    {"atomics", "global_atomics_per_block", "shuffles", "block_barriers_per_thread",
     "loads_per_thread", "warp_steps_per_block", "bytes_to_host", "launches", "main_launch_blocks",
     "main_launch_block_size", "warp_instructions", "active_lanes", "global_load_sectors",
     "global_store_sectors", "bank_conflicts", "barriers", "global_atomics", "atomic_contention"});
static_assert(kCounterNames.size() == static_cast<size_t>(Counter::kAtomicContention) + 1);

// These kinds of finding leave a call to run to its end, so a lab may choose what they cost.
constexpr std::array kAdjustableKinds = {
    Kind::kSharedRace, Kind::kGlobalRace,    Kind::kBarrierDivergence,
    Kind::kWarpMask,   Kind::kUninitialized, Kind::kOutOfBounds,
    Kind::kMisaligned, Kind::kHostPointer,   Kind::kInvalidLaunch,
    Kind::kRule,       Kind::kLeak};

void read_points(const Setting& points, Part& part) {
  points.allow_only({"results", "synchronisation", "technique", "speed", "partial_credit"});
  const auto read = [&](std::string_view key) {
    return points.find(key) ? static_cast<int>(points[key].whole_number(0, kMaxPoints)) : 0;
  };
  if (points.find("technique")) {
    if (points.find("synchronisation"))
      points["technique"].must("be left out, since it is another name for 'synchronisation'");
    part.synchronisation_name = "technique";
  }
  part.points = {static_cast<int>(points["results"].whole_number(0, kMaxPoints)),
                 read(part.synchronisation_name), read("speed")};
  if (const std::optional<Setting> credit = points.find("partial_credit"))
    part.partial_credit = static_cast<int>(credit->whole_number(0, part.points.synchronisation));
}

void refuse_format_1(const Setting& format) {
  if (format.whole_number(1) != 1) return;
  format.must(
      "be 2: labs of format 1 no longer load. To upgrade this one, set `format = 2`, delete the "
      "table [cases] and the key `size` of [speed], and rewrite cases.cpp against "
      "<warplab/problem.hpp>, as docs/writing-a-lab.md shows. harness.cu can stay as it is");
}

void read_speed(const Setting& speed, Part& part, Lab& lab) {
  speed.allow_only({"target", "baseline_microseconds", "baseline_card"});
  const std::vector<Setting> targets = speed["target"].one_or_more();
  const std::vector<Setting> times = speed["baseline_microseconds"].one_or_more();
  if (targets.size() != 1 && targets.size() != times.size())
    speed["target"].must("be one number, or one for each of 'baseline_microseconds'");
  for (size_t i = 0; i < times.size(); ++i) {
    part.goals.push_back(
        {targets[i % targets.size()].number_above(1), times[i].number_above(0) * 1e-6});
  }
  if (const std::optional<Setting> card = speed.find("baseline_card")) {
    if (!lab.baseline_card.empty() && lab.baseline_card != card->text())
      card->must("be the same in every part");
    lab.baseline_card = card->text();
  }
}

std::optional<Bound> read_bound(const std::optional<Setting>& bound) {
  const auto read = [](const Setting& number) { return number.number_from(0); };
  if (!bound) return std::nullopt;
  if (!bound->is_table()) return Bound{read(*bound), read(*bound)};
  bound->allow_only({"warp32", "warp64"});
  return Bound{read((*bound)["warp32"]), read((*bound)["warp64"])};
}

Rule read_rule(const Setting& setting) {
  setting.allow_only({"counter", "at_least", "at_most", "per", "reason"});
  const size_t counter = setting["counter"].one_of({kCounterNames.begin(), kCounterNames.end()});
  Rule rule{.counter = static_cast<Counter>(counter),
            .at_least = read_bound(setting.find("at_least")),
            .at_most = read_bound(setting.find("at_most")),
            .reason = setting["reason"].text()};
  if (const std::optional<Setting> per = setting.find("per")) rule.per = per->text();
  if (!rule.at_least && !rule.at_most) setting.must("have 'at_least' or 'at_most'");
  if (rule.at_least && rule.at_most &&
      (rule.at_least->at_32 > rule.at_most->at_32 || rule.at_least->at_64 > rule.at_most->at_64)) {
    setting["at_least"].must("not be more than 'at_most'");
  }
  return rule;
}

Hint read_hint(const Setting& setting) {
  Setting::Names topics = {Hint::kStart, Hint::kSpeed};
  for (int kind = 0; kind <= static_cast<int>(Kind::kLeak); ++kind)
    topics.push_back(name_of(static_cast<Kind>(kind)));
  topics.insert(topics.end(), kCounterNames.begin(), kCounterNames.end());

  setting.allow_only({"on", "texts"});
  Hint hint;
  for (const Setting& topic : setting["on"].list())
    hint.on.emplace_back(topics[topic.one_of(topics)]);
  for (const Setting& text : setting["texts"].list()) hint.texts.push_back(text.text());
  if (hint.on.empty()) setting["on"].must("list at least one topic");
  if (hint.texts.empty()) setting["texts"].must("list at least one text");
  return hint;
}

void add_rules_and_hints(const Setting& table, Part& part) {
  if (const auto rules = table.find("rules")) {
    for (const Setting& rule : rules->list()) part.rules.push_back(read_rule(rule));
  }
  if (const auto hints = table.find("hints")) {
    for (const Setting& hint : hints->list()) part.hints.push_back(read_hint(hint));
  }
}

// `table` is one of [[parts]], or else the whole file.
Part read_part(const Setting& table, Lab& lab) {
  Part part;
  read_points(table["points"], part);
  if (const std::optional<Setting> speed = table.find("speed"))
    read_speed(*speed, part, lab);
  else if (part.points.speed != 0)
    table["points"]["speed"].must("be 0 in a lab that has no [speed]");
  add_rules_and_hints(table, part);
  return part;
}

CaseFilter read_case_filter(const Setting& cases) {
  CaseFilter filter;
  for (const std::string& parameter : cases.keys()) {
    for (const Setting& value : cases[parameter].one_or_more())
      filter[parameter].push_back(static_cast<int>(value.whole_number(INT32_MIN, INT32_MAX)));
  }
  if (filter.empty()) cases.must("name a parameter, as in { part = 1 }");
  return filter;
}

std::vector<Part> read_named_parts(const Setting& file, Lab& lab) {
  for (const char* key : {"points", "speed"}) {
    if (file.find(key)) file[key].must("be given for each of [[parts]], and not for the whole lab");
  }
  std::vector<Part> parts;
  for (const Setting& table : file["parts"].list()) {
    table.allow_only({"name", "cases", "points", "speed", "rules", "hints"});
    Part part = read_part(table, lab);
    part.name = table["name"].text();
    if (part.name != one_line(part.name)) table["name"].must("be plain text on one line");
    if (std::ranges::count(parts, part.name, &Part::name) != 0)
      table["name"].must("differ from the names of the other parts");
    part.cases = read_case_filter(table["cases"]);
    add_rules_and_hints(file, part);
    parts.push_back(std::move(part));
  }
  if (parts.empty()) file["parts"].must("list at least one part");
  return parts;
}

void read_findings(const Setting& findings, Lab& lab) {
  Setting::Names names;
  for (const Kind kind : kAdjustableKinds) names.push_back(name_of(kind));
  findings.allow_only(names);
  for (const Kind kind : kAdjustableKinds) {
    const std::optional<Setting> cost = findings.find(name_of(kind));
    if (!cost) continue;
    if (cost->is_text()) {
      const bool is_error = cost->one_of({"error", "warning"}) == 0;
      lab.severities.choose(kind, is_error ? Severity::kError : Severity::kWarning);
    } else {
      lab.severities.choose(kind, Severity::kDeduction);
      lab.deductions[kind] = static_cast<int>(cost->whole_number(1, lab.points().total()));
    }
  }
}

}  // namespace

std::string_view name_of(Counter counter) { return kCounterNames.at(static_cast<size_t>(counter)); }

bool Part::needs_timed_case() const {
  return has_speed() || std::ranges::any_of(rules, [](const Rule& rule) {
           return rule.counter >= Counter::kLaunches;
         });
}

Points Lab::points() const {
  Points sum;
  for (const Part& part : parts) {
    sum.results += part.points.results;
    sum.synchronisation += part.points.synchronisation;
    sum.speed += part.points.speed;
  }
  return sum;
}

std::vector<SpeedGoal> Lab::goals() const {
  std::vector<SpeedGoal> all;
  for (const Part& part : parts) all.insert(all.end(), part.goals.begin(), part.goals.end());
  return all;
}

Lab load_lab(const fs::path& folder) {
  const Setting file = Setting::load(
      folder / "lab.toml", kLabFormat,
      {"format", "title", "elective", "strict_between_blocks", "allow_libraries", "hidden_cases",
       "fixes", "findings", "parts", "points", "cases", "speed", "rules", "hints"});
  refuse_format_1(file["format"]);
  if (const std::optional<Setting> cases = file.find("cases"))
    cases->must("be left out: cases.cpp lists the cases");
  const auto is_set = [&](std::string_view key) { return file.find(key) && file[key].truth(); };

  Lab lab;
  lab.folder = fs::canonical(folder);
  lab.id = lab.folder.filename();
  lab.title = file["title"].text();
  lab.is_elective = is_set("elective");
  lab.allows_libraries = is_set("allow_libraries");
  lab.has_hidden_cases = is_set("hidden_cases");
  if (!lab.has_hidden_cases && fs::exists(lab.hidden_folder()))
    file.must("say `hidden_cases = true`, since there is " + lab.hidden_folder().string());
  if (const std::optional<Setting> fixes = file.find("fixes"))
    lab.keeps_fixes_for_hint = fixes->one_of({"report", "hint"}) == 1;
  lab.is_strict_between_blocks = is_set("strict_between_blocks");
  if (lab.is_strict_between_blocks) {
    lab.severities.raise(Kind::kGlobalRace, Cause::kFlagWithoutFence);
    lab.severities.raise(Kind::kDeadlock, Cause::kReliesOnBlockOrder);
  }
  lab.parts = file.find("parts") ? read_named_parts(file, lab) : std::vector{read_part(file, lab)};
  if (const std::optional<Setting> findings = file.find("findings")) read_findings(*findings, lab);
  return lab;
}

}  // namespace warplab
