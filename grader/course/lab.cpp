#include "course/lab.hpp"

#include <algorithm>

#include "base/finding.hpp"
#include "base/settings.hpp"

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

Points read_points(const Setting& points) {
  points.allow_only({"results", "synchronisation", "speed"});
  const auto read = [&](std::string_view key) {
    return static_cast<int>(points[key].whole_number(0, kMaxPoints));
  };
  return {read("results"), read("synchronisation"), points.find("speed") ? read("speed") : 0};
}

void refuse_format_1(const Setting& format) {
  if (format.whole_number(1) != 1) return;
  format.must(
      "be 2: labs of format 1 no longer load. To upgrade this one, set `format = 2`, delete the "
      "table [cases] and the key `size` of [speed], and rewrite cases.cpp against "
      "<warplab/problem.hpp>, as docs/writing-a-lab.md shows. harness.cu can stay as it is");
}

void read_speed(const Setting& file, Lab& lab) {
  if (const std::optional<Setting> speed = file.find("speed")) {
    speed->allow_only({"target", "baseline_microseconds", "baseline_card"});
    lab.target = (*speed)["target"].number_above(1);
    lab.baseline_seconds = (*speed)["baseline_microseconds"].number_above(0) * 1e-6;
    if (const auto card = speed->find("baseline_card")) lab.baseline_card = card->text();
  } else if (lab.points.speed != 0) {
    file["points"]["speed"].must("be 0 in a lab that has no [speed]");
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
  for (int kind = 0; kind <= static_cast<int>(Kind::kUnsupported); ++kind)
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

}  // namespace

std::string_view name_of(Counter counter) { return kCounterNames.at(static_cast<size_t>(counter)); }

bool Lab::needs_timed_case() const {
  return has_speed() || std::ranges::any_of(rules, [](const Rule& rule) {
           return rule.counter >= Counter::kLaunches;
         });
}

Lab load_lab(const fs::path& folder) {
  const Setting file = Setting::load(folder / "lab.toml", kLabFormat,
                                     {"format", "title", "elective", "strict_between_blocks",
                                      "points", "cases", "speed", "rules", "hints"});
  refuse_format_1(file["format"]);
  if (const std::optional<Setting> cases = file.find("cases"))
    cases->must("be left out: cases.cpp lists the cases");

  Lab lab;
  lab.folder = fs::canonical(folder);
  lab.id = lab.folder.filename();
  lab.title = file["title"].text();
  if (const auto elective = file.find("elective")) lab.is_elective = elective->truth();
  if (const auto strict = file.find("strict_between_blocks"))
    lab.is_strict_between_blocks = strict->truth();
  if (lab.is_strict_between_blocks) {
    lab.severities.set(Kind::kGlobalRace, Cause::kFlagWithoutFence, Severity::kError);
    lab.severities.set(Kind::kDeadlock, Cause::kReliesOnBlockOrder, Severity::kError);
  }
  lab.points = read_points(file["points"]);
  read_speed(file, lab);
  if (const auto rules = file.find("rules")) {
    for (const Setting& rule : rules->list()) lab.rules.push_back(read_rule(rule));
  }
  if (const auto hints = file.find("hints")) {
    for (const Setting& hint : hints->list()) lab.hints.push_back(read_hint(hint));
  }
  return lab;
}

}  // namespace warplab
