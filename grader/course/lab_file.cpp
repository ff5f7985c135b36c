// Reads lab.toml. Nothing is guessed: whatever is not understood is a Fault with its line.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "course/lab.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

using Words = std::vector<std::string_view>;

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

[[noreturn]] void reject(const toml::source_region& where, std::string_view problem) {
  throw Fault(fmt::format("{}:{}: {}", where.path ? *where.path : "lab.toml",
                          std::max(where.begin.line, 1U), printable(problem)));
}

std::string suggest(std::string_view word, const Words& choices) {
  const std::string_view closest = closest_word(word, choices);
  return closest.empty() ? fmt::format("the choices are {}", fmt::join(choices, ", "))
                         : fmt::format("did you mean '{}'?", closest);
}

// A value in the file, with the name to call it by in a message.
class Setting {
 public:
  Setting(const toml::node& node, std::string name) : node_(&node), name_(std::move(name)) {}

  [[noreturn]] void must(std::string_view demand) const {
    reject(node_->source(), fmt::format("{} must {}", name_, demand));
  }

  bool is_table() const { return node_->is_table(); }

  void allow_only(const Words& keys) const {
    for (const auto& [key, value] : table()) {
      if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
      reject(key.source(), fmt::format("unknown key '{}'; {}", key.str(), suggest(key, keys)));
    }
  }

  std::optional<Setting> find(std::string_view key) const {
    const toml::node* node = table().get(key);
    if (node == nullptr) return std::nullopt;
    return Setting(*node, fmt::format("'{}'", key));
  }

  Setting operator[](std::string_view key) const {
    std::optional<Setting> setting = find(key);
    if (!setting) must(fmt::format("have the key '{}'", key));
    return *setting;
  }

  std::vector<Setting> list() const {
    if (!node_->is_array()) must("be a list");
    std::vector<Setting> items;
    for (const toml::node& item : *node_->as_array()) items.emplace_back(item, "each of " + name_);
    return items;
  }

  int64_t whole_number(int64_t least, int64_t most = std::numeric_limits<int64_t>::max()) const {
    const std::optional<int64_t> value = node_->value_exact<int64_t>();
    if (!value || *value < least) must(fmt::format("be a whole number, {} or more", least));
    if (*value > most) must(fmt::format("be at most {}", most));
    return *value;
  }

  double number_above(double bound) const {
    const std::optional<double> value = node_->value<double>();
    if (!value || !std::isfinite(*value) || *value <= bound) {
      must(fmt::format("be a number above {}", bound));
    }
    return *value;
  }

  bool truth() const {
    const std::optional<bool> value = node_->value_exact<bool>();
    if (!value) must("be true or false");
    return *value;
  }

  std::string text() const {
    const std::optional<std::string> value = node_->value_exact<std::string>();
    if (!value || value->empty()) must("be some text in quotes");
    return *value;
  }

  size_t one_of(const Words& choices) const {
    const std::string word = text();
    const auto found = std::find(choices.begin(), choices.end(), word);
    if (found == choices.end()) {
      reject(node_->source(), fmt::format("unknown value '{}'; {}", word, suggest(word, choices)));
    }
    return found - choices.begin();
  }

 private:
  const toml::table& table() const {
    if (!is_table()) must("be a table");
    return *node_->as_table();
  }

  const toml::node* node_;
  std::string name_;
};

void check_format(const Setting& format) {
  const int64_t version = format.whole_number(1);
  if (version > kFormat) {
    format.must(
        fmt::format("be {}: this lab, in format {}, needs a newer warplab", kFormat, version));
  }
}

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

toml::table parse(const fs::path& path) {
  try {
    return toml::parse(to_plain_utf8(read_file(path)), path.string());
  } catch (const toml::parse_error& error) {
    reject(error.source(), error.description());
  }
}

}  // namespace

std::string_view name_of(Counter counter) { return kCounterNames.at(static_cast<size_t>(counter)); }

Lab load_lab(const fs::path& folder) {
  const toml::table table = parse(folder / "lab.toml");
  const Setting file(table, "the file");
  // The format comes first: a newer one may well have keys that this version does not know.
  if (const auto format = file.find("format")) check_format(*format);
  file.allow_only({"format", "title", "points", "cases", "speed", "rules"});
  check_format(file["format"]);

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
  return lab;
}

}  // namespace warplab
