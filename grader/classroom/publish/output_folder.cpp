#include "classroom/publish/output_folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"

namespace warplab::classroom {

void OutputFolder::write(const std::string& name, const std::string& bytes) {
  const fs::path path = store_.output() / name;
  if (!now_.emplace(name, sha256(bytes)).second) return;
  if (fs::is_regular_file(path) && read_file(path) == bytes) return;
  make_folders(store_.drafts());
  make_folders(path.parent_path());
  write_file(store_.drafts() / std::to_string(drafts_.size()), bytes);
  drafts_.push_back(name);
}

std::map<std::string, std::string> OutputFolder::commit(Notices& notices) {
  for (size_t i = 0; i < drafts_.size(); ++i) {
    save_edits(drafts_[i], notices);
    fs::rename(store_.drafts() / std::to_string(i), store_.output() / drafts_[i]);
  }
  for (const auto& [name, hash] : before_) {
    const bool leads_out = name.starts_with('/') || std::ranges::count(fs::path(name), "..") > 0;
    if (now_.contains(name) || leads_out) continue;
    save_edits(name, notices);
    fs::remove(store_.output() / name);
    std::error_code not_empty;
    fs::remove((store_.output() / name).parent_path(), not_empty);
  }
  return now_;
}

std::set<std::string> OutputFolder::names() const {
  std::set<std::string> names;
  for (const auto& [name, hash] : now_)
    names.insert(name.substr(0, std::min(name.find('/'), name.size()) + 1));
  return names;
}

void OutputFolder::save_edits(const std::string& name, Notices& notices) const {
  const fs::path path = store_.output() / name;
  if (!fs::is_regular_file(path)) return;
  if (before_.contains(name) && before_.at(name) == sha256(read_file(path))) return;
  fs::path place;
  int number = 0;
  do {
    place = fmt::format("edited/{}/{}", ++number, name);
  } while (fs::exists(store_.output() / place));
  make_folders((store_.output() / place).parent_path());
  fs::rename(path, store_.output() / place);
  notices.add("Edited since the last run, and so moved aside", name + " is now " + place.string());
}

}  // namespace warplab::classroom
