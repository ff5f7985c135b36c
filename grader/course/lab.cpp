#include "course/lab.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "system/fault.hpp"

namespace warplab {
namespace {

bool is_lab(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / "lab.toml", error);
}

std::vector<fs::path> lab_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "labs", error)) {
    if (is_lab(entry.path())) folders.push_back(entry.path());
  }
  std::sort(folders.begin(), folders.end());
  return folders;
}

std::optional<int> whole_number(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool answers_to(const fs::path& folder, const std::string& name) {
  const std::string id = folder.filename();
  const std::optional<int> number = whole_number(name);
  return id == name || (number && number == whole_number(id.substr(0, id.find('-'))));
}

fs::path find_lab(const fs::path& root, const std::string& name) {
  const std::vector<fs::path> folders = lab_folders(root);
  for (const fs::path& folder : folders) {
    if (answers_to(folder, name)) return folder;
  }

  fs::path path = name;
  if (path.filename() == "kernel.cu") path.replace_filename(".");
  for (const fs::path& candidate : {path, root / path}) {
    if (!name.empty() && is_lab(candidate)) return candidate;
  }

  std::vector<std::string> ids;
  ids.reserve(folders.size());
  for (const fs::path& folder : folders) ids.push_back(folder.filename());
  throw Fault(fmt::format("there is no lab '{}'; the labs are {}", name, fmt::join(ids, ", ")));
}

}  // namespace

bool Lab::needs_timed_case() const {
  return has_speed() || std::ranges::any_of(rules, [](const Rule& rule) {
           return rule.counter >= Counter::kLaunches && rule.counter != Counter::kBytesToHost;
         });
}

std::vector<Lab> select_labs(const fs::path& root, const std::vector<std::string>& names) {
  std::vector<fs::path> folders = names.empty() ? lab_folders(root) : std::vector<fs::path>();
  for (const std::string& name : names) folders.push_back(find_lab(root, name));
  if (folders.empty()) throw Fault("there are no labs in " + (root / "labs").string());

  std::vector<Lab> labs;
  for (const fs::path& folder : folders) {
    Lab lab = load_lab(folder);
    const auto same = [&](const Lab& other) { return other.folder == lab.folder; };
    if (std::none_of(labs.begin(), labs.end(), same)) labs.push_back(std::move(lab));
  }
  return labs;
}

}  // namespace warplab
