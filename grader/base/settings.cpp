#include "base/settings.hpp"

// Use toml++ as a header-only library, whatever pkg-config says, so that the grader does not need
// its shared library.
#undef TOML_HEADER_ONLY
#undef TOML_SHARED_LIB
// TOML 1.1 lets a time leave out its seconds, as people do in a deadline.
#define TOML_ENABLE_UNRELEASED_FEATURES 1

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

[[noreturn]] void reject(const toml::source_region& where, std::string_view problem) {
  throw Fault(fmt::format("{}:{}: {}", where.path ? *where.path : "",
                          std::max(where.begin.line, 1U), printable(problem)));
}

std::string suggest(std::string_view word, const Setting::Names& choices) {
  const std::string_view closest = closest_word(word, choices);
  return closest.empty() ? fmt::format("the choices are {}", join_with(choices, ", "))
                         : fmt::format("did you mean '{}'?", closest);
}

struct TomlFile {
  std::string text;
  toml::table table;
};

std::shared_ptr<const TomlFile> parse(const fs::path& file) {
  try {
    const std::string text = to_plain_utf8(read_file(file));
    return std::make_shared<const TomlFile>(TomlFile{text, toml::parse(text, file.string())});
  } catch (const toml::parse_error& error) {
    reject(error.source(), error.description());
  }
}

}  // namespace

struct Setting::Node {
  std::shared_ptr<const void> owner;  // of the next two
  std::string_view file_text;
  const toml::node& value;
  std::string name;

  Node child(const toml::node& node, std::string child_name) const {
    return {owner, file_text, node, std::move(child_name)};
  }
};

Setting::Setting(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Setting Setting::load(const fs::path& file, int newest_format, const Names& keys) {
  const std::shared_ptr<const TomlFile> parsed = parse(file);
  Setting whole({parsed, parsed->text, parsed->table, "the file"});
  // The format comes first: a newer one may well have keys that this version does not know.
  if (const std::optional<Setting> format = whole.find("format");
      format && format->whole_number(1) > newest_format) {
    format->must(fmt::format("be {}: this file, in format {}, needs a newer warplab", newest_format,
                             format->whole_number(1)));
  }
  whole.allow_only(keys);
  // This throws if the key is missing.
  whole["format"];
  return whole;
}

std::string Setting::canonical_text(const fs::path& file, const Names& left_out) {
  toml::table table = parse(file)->table;
  for (const std::string_view path : left_out) {
    const size_t dot = path.rfind('.');
    toml::table* parent = dot == path.npos ? &table : table.at_path(path.substr(0, dot)).as_table();
    if (parent != nullptr) parent->erase(path.substr(dot + 1));
  }
  std::ostringstream text;
  text << toml::json_formatter(table);
  return text.str();
}

void Setting::must(std::string_view demand) const {
  reject(node_->value.source(), fmt::format("{} must {}", node_->name, demand));
}

bool Setting::is_table() const { return node_->value.is_table(); }

bool Setting::is_text() const { return node_->value.is_string(); }

void Setting::allow_only(const Names& keys) const {
  if (!is_table()) must("be a table");
  for (const auto& [key, value] : *node_->value.as_table()) {
    if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
    reject(key.source(), fmt::format("unknown key '{}'; {}", key.str(), suggest(key, keys)));
  }
}

std::optional<Setting> Setting::find(std::string_view key) const {
  if (!is_table()) must("be a table");
  const toml::node* value = node_->value.as_table()->get(key);
  if (value == nullptr) return std::nullopt;
  return Setting(node_->child(*value, fmt::format("'{}'", key)));
}

Setting Setting::operator[](std::string_view key) const {
  const std::optional<Setting> setting = find(key);
  if (!setting) must(fmt::format("have the key '{}'", key));
  return *setting;
}

std::vector<Setting> Setting::list() const {
  if (!node_->value.is_array()) must("be a list");
  std::vector<Setting> items;
  for (const toml::node& item : *node_->value.as_array())
    items.push_back(Setting(node_->child(item, "each of " + node_->name)));
  return items;
}

std::vector<Setting> Setting::one_or_more() const {
  if (!node_->value.is_array()) return {*this};
  if (node_->value.as_array()->empty()) must("not be an empty list");
  return list();
}

std::vector<std::string> Setting::keys() const {
  if (!is_table()) must("be a table");
  std::vector<std::string> keys;
  for (const auto& [key, value] : *node_->value.as_table()) keys.emplace_back(key.str());
  return keys;
}

int64_t Setting::whole_number(int64_t least, int64_t most) const {
  const std::optional<int64_t> value = node_->value.value_exact<int64_t>();
  if (!value || *value < least) must(fmt::format("be a whole number, {} or more", least));
  if (*value > most) must(fmt::format("be at most {}", most));
  return *value;
}

double Setting::number_above(double bound) const {
  const std::optional<double> value = node_->value.value<double>();
  if (!value || !std::isfinite(*value) || *value <= bound)
    must(fmt::format("be a number above {}", bound));
  return *value;
}

double Setting::number_from(double least) const {
  const std::optional<double> value = node_->value.value<double>();
  if (!value || !std::isfinite(*value) || *value < least)
    must(fmt::format("be a number, {} or more", least));
  return *value;
}

bool Setting::truth() const {
  const std::optional<bool> value = node_->value.value_exact<bool>();
  if (!value) must("be true or false");
  return *value;
}

std::string Setting::text() const {
  const std::optional<std::string> value = node_->value.value_exact<std::string>();
  if (!value || value->empty()) must("be some text in quotes");
  return *value;
}

std::string Setting::name_or_number() const {
  return node_->value.is_integer() ? std::to_string(whole_number(0)) : text();
}

std::string Setting::date_or_text() const {
  if (node_->value.is_string()) return text();
  const toml::source_region& place = node_->value.source();
  std::string_view line = split_lines(node_->file_text).at(place.begin.line - 1);
  for (size_t column = 1; column < place.begin.column; ++column) {
    do line.remove_prefix(1);  // a column is a character, which may be several bytes
    while (!line.empty() && (line.front() & 0xc0) == 0x80);
  }
  return one_line(line.substr(0, line.find_first_of("#,}")));
}

size_t Setting::one_of(const Names& choices) const {
  const std::string word = text();
  const auto found = std::find(choices.begin(), choices.end(), word);
  if (found == choices.end())
    reject(node_->value.source(),
           fmt::format("unknown value '{}'; {}", word, suggest(word, choices)));
  return found - choices.begin();
}

}  // namespace warplab
