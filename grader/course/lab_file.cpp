// Reads lab.toml.
#include <algorithm>

#include "course/lab.hpp"
#include "finding/finding.hpp"
#include "system/settings.hpp"

namespace warplab {
namespace {

constexpr int kFormat = 1;
constexpr int kMostPoints = 100000;
constexpr int kLargestSize = 1 << 30;

// In the order of Counter.
constexpr std::array<std::string_view, 10> kCounterNames = {"atomics",
                                                            "global_atomics_per_block",
                                                            "shuffles",
                                                            "block_barriers_per_thread",
                                                            "loads_per_thread",
                                                            "warp_steps_per_block",
                                                            "launches",
                                                            "main_launch_blocks",
                                                            "main_launch_block_size",
                                                            "bytes_to_host"};
static_assert(kCounterNames.size() == static_cast<size_t>(Counter::kBytesToHost) + 1);

int read_size(const Setting& size) { return static_cast<int>(size.whole_number(1, kLargestSize)); }

Points read_points(const Setting& points) {
  points.allow_only({"results", "synchronisation", "speed"});
  const auto read = [&](std::string_view key) {
    return static_cast<int>(points[key].whole_number(0, kMostPoints));
  };
  return {read("results"), read("synchronisation"), read("speed")};
}

void read_cases(const Setting& cases, Lab& lab) {
  cases.allow_only({"sizes", "values", "student_launches"});
  for (const Setting& size : cases["sizes"].list()) lab.sizes.push_back(read_size(size));
  if (lab.sizes.empty()) cases["sizes"].must("list at least one size");

  constexpr std::array kValues = {Values::kIntegers, Values::kReals, Values::kFunctions};
  for (const Setting& item : cases["values"].list()) {
    const Values values = kValues.at(item.one_of({"integers", "reals", "functions"}));
    if (std::count(lab.values.begin(), lab.values.end(), values) > 0) item.must("appear once");
    lab.values.push_back(values);
  }
  if (lab.values.empty() || lab.values.front() == Values::kReals) {
    cases["values"].must(R"(start with "integers" or "functions", which are checked exactly)");
  }

  if (const auto launches = cases.find("student_launches"))
    lab.student_launches = launches->truth();
}

void read_speed(const Setting& speed, Lab& lab) {
  speed.allow_only({"size", "target", "baseline_microseconds"});
  lab.full_size = read_size(speed["size"]);
  lab.target = speed["target"].number_above(1);
  lab.baseline_seconds = speed["baseline_microseconds"].number_above(0) * 1e-6;
}

std::optional<Bound> read_bound(const std::optional<Setting>& bound) {
  if (!bound) return std::nullopt;
  if (!bound->is_table()) return Bound{bound->whole_number(0), bound->whole_number(0)};
  bound->allow_only({"warp32", "warp64"});
  return Bound{(*bound)["warp32"].whole_number(0), (*bound)["warp64"].whole_number(0)};
}

Rule read_rule(const Setting& setting) {
  setting.allow_only({"counter", "at_least", "at_most", "reason"});
  const size_t counter = setting["counter"].one_of({kCounterNames.begin(), kCounterNames.end()});
  Rule rule{.counter = static_cast<Counter>(counter),
            .at_least = read_bound(setting.find("at_least")),
            .at_most = read_bound(setting.find("at_most")),
            .reason = setting["reason"].text()};
  if (!rule.at_least && !rule.at_most) setting.must("have 'at_least' or 'at_most'");
  if (rule.at_least && rule.at_most &&
      (rule.at_least->at_32 > rule.at_most->at_32 || rule.at_least->at_64 > rule.at_most->at_64)) {
    setting["at_least"].must("not be more than 'at_most'");
  }
  return rule;
}

Hint read_hint(const Setting& setting) {
  Setting::Words topics = {Hint::kStart, Hint::kSpeed};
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

Lab load_lab(const fs::path& folder) {
  const Setting file =
      Setting::load(folder / "lab.toml", kFormat,
                    {"format", "title", "points", "cases", "speed", "rules", "hints"});

  Lab lab;
  lab.folder = fs::canonical(folder);
  lab.id = lab.folder.filename();
  lab.title = file["title"].text();
  lab.points = read_points(file["points"]);
  read_cases(file["cases"], lab);
  read_speed(file["speed"], lab);
  if (const auto rules = file.find("rules")) {
    for (const Setting& rule : rules->list()) lab.rules.push_back(read_rule(rule));
  }
  if (const auto hints = file.find("hints")) {
    for (const Setting& hint : hints->list()) lab.hints.push_back(read_hint(hint));
  }
  return lab;
}

}  // namespace warplab
