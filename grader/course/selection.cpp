#include "course/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "course/settings.hpp"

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

std::optional<int> parse_lab_number(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool matches_name(const fs::path& folder, const std::string& name) {
  const std::string id = folder.filename();
  const std::optional<int> number = parse_lab_number(name);
  return id == name || (number && number == parse_lab_number(id.substr(0, id.find('-'))));
}

// Returns the folders of the labs that match a name, with the electives last.
std::vector<fs::path> candidates_for(const fs::path& root, const std::string& name) {
  std::vector<fs::path> folders = lab_folders(root);
  std::erase_if(folders, [&](const fs::path& folder) { return !matches_name(folder, name); });
  if (folders.size() > 1) {
    std::ranges::stable_partition(
        folders, [](const fs::path& folder) { return !load_lab(folder).is_elective; });
  }
  return folders;
}

std::string no_such_lab(const fs::path& root, const std::string& name) {
  std::vector<std::string> ids;
  for (const fs::path& folder : lab_folders(root)) ids.push_back(folder.filename());
  return fmt::format("there is no lab '{}'; the labs are {}", name, join_with(ids, ", "));
}

fs::path find_lab(const fs::path& root, const std::string& name) {
  const std::vector<fs::path> folders = candidates_for(root, name);
  if (folders.size() > 1) {
    const std::vector<std::string> listed = load_course_settings(root).labs;
    for (const fs::path& folder : folders) {
      if (std::ranges::count(listed, folder.filename().string()) > 0) return folder;
    }
  }
  if (!folders.empty()) return folders.front();

  fs::path path = name;
  if (path.filename() == "kernel.cu") path.replace_filename(".");
  for (const fs::path& candidate : {path, root / path}) {
    if (!name.empty() && is_lab(candidate)) return candidate;
  }
  throw Fault(no_such_lab(root, name));
}

std::vector<Lab> labs_named(const fs::path& root, const std::vector<std::string>& names) {
  std::vector<Lab> labs;
  for (const std::string& name : names) {
    Lab lab = load_lab(find_lab(root, name));
    if (std::ranges::count(labs, lab.folder, &Lab::folder) == 0) labs.push_back(std::move(lab));
  }
  return labs;
}

std::vector<Lab> course_labs(const fs::path& root) {
  const bool is_released = fs::exists(root / "grader/source.tar.gz");
  if (is_released) return all_labs(root);
  const std::vector<std::string> listed = load_course_settings(root).labs;
  for (const std::string& name : listed) {
    if (candidates_for(root, name).empty())
      throw Fault((root / "course.toml").string() + ": " + no_such_lab(root, name));
  }
  if (!listed.empty()) return labs_named(root, listed);
  std::vector<Lab> labs = all_labs(root);
  std::erase_if(labs, [](const Lab& lab) { return lab.is_elective; });
  return labs;
}

}  // namespace

std::vector<Lab> all_labs(const fs::path& root) {
  std::vector<Lab> labs;
  for (const fs::path& folder : lab_folders(root)) labs.push_back(load_lab(folder));
  return labs;
}

std::vector<Lab> select_labs(const fs::path& root, const std::vector<std::string>& names) {
  std::vector<Lab> labs = names.empty() ? course_labs(root) : labs_named(root, names);
  if (labs.empty()) throw Fault("there are no labs in " + (root / "labs").string());
  return labs;
}

}  // namespace warplab
