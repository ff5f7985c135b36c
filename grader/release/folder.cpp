#include "release/folder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "release/allow_list.hpp"

namespace warplab {
namespace {

constexpr const char* kManifest = ".warplab-release";
constexpr std::string_view kFormat = "format 1";
constexpr size_t kChecksumLength = 16;

// This is FNV-1a, which is enough to notice an edit. Earlier releases have stored its values.
std::string checksum(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

bool is_plain_file(const fs::path& path) { return fs::is_regular_file(fs::symlink_status(path)); }

// A clone of an empty repository counts as unused.
bool is_unused(const fs::path& folder) {
  return std::all_of(fs::directory_iterator(folder), fs::directory_iterator(),
                     [](const fs::path& entry) { return entry.filename() == ".git"; });
}

// A symbolic link among the parents could lead a write out of the release.
void require_plain_parents(const fs::path& root, const fs::path& name) {
  fs::path folder = root;
  for (const fs::path& step : name.parent_path()) {
    folder /= step;
    const fs::file_status status = fs::symlink_status(folder);
    if (fs::exists(status) && !fs::is_directory(status))
      throw Fault(folder.string() + " should be a plain folder, so nothing was released there");
  }
}

}  // namespace

ReleaseFolder::ReleaseFolder(const Kit& kit, fs::path path, std::string kind)
    : path_(std::move(path)), kind_(std::move(kind)) {
  if (is_inside(fs::weakly_canonical(fs::absolute(path_)), fs::canonical(kit.root)))
    throw Fault(path_.string() + " is the kit itself, or inside it: name a folder beside the kit");
  if (!fs::exists(path_)) return;
  if (!fs::is_directory(path_)) throw Fault(path_.string() + " is not a folder");
  if (is_plain_file(path_ / kManifest))
    read_manifest();
  else if (!is_unused(path_))
    throw Fault(fmt::format("{} is not empty, and has no {} from an earlier release",
                            path_.string(), kManifest));
}

void ReleaseFolder::read_manifest() {
  const std::string text = to_plain_utf8(read_file(path_ / kManifest));
  const std::vector<std::string_view> lines = split_lines(text);
  const auto damaged = [&](size_t index) {
    return Fault(fmt::format("{}:{}: this is damaged, or comes from a newer warplab",
                             (path_ / kManifest).string(), index + 1));
  };
  if (lines.size() < 2 || lines[0] != kFormat) throw damaged(0);
  if (lines[1] != "kind " + kind_)
    throw Fault(fmt::format("{} holds a release that is no {}", path_.string(), kind_));

  for (size_t i = 2; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    if (line.starts_with("lab ") && line.find('/') == std::string_view::npos) {
      labs_.emplace(line.substr(line.find(' ') + 1));
    } else if (line.size() > kChecksumLength + 1 && line[kChecksumLength] == ' ') {
      const fs::path name = line.substr(kChecksumLength + 1);
      if (name.is_absolute() || std::count(name.begin(), name.end(), "..") > 0) throw damaged(i);
      checksums_[name] = line.substr(0, kChecksumLength);
    } else if (!line.empty()) {
      throw damaged(i);
    }
  }
}

void ReleaseFolder::write_manifest() const {
  std::string text = fmt::format("{}\nkind {}\n", kFormat, kind_);
  for (const std::string& lab : labs_) text += fmt::format("lab {}\n", lab);
  for (const auto& [name, sum] : checksums_) text += fmt::format("{} {}\n", sum, name.string());
  write_file(path_ / kManifest, text);
}

// A file may be replaced if it is still as it was released. A kernel.cu or an answers.md never may,
// because the change would conflict with every student's own.
bool ReleaseFolder::is_replaceable(const fs::path& name) const {
  const auto recorded = checksums_.find(name);
  return name.filename() != "kernel.cu" && name.filename() != "answers.md" &&
         recorded != checksums_.end() && is_plain_file(path_ / name) &&
         recorded->second == checksum(read_file(path_ / name));
}

void ReleaseFolder::update_file(const fs::path& name, const FileEntry& file,
                                FolderChanges& changes) {
  const fs::path target = path_ / name;
  const std::string sum = checksum(file.bytes);
  if (!is_plain_file(target) || read_file(target) != file.bytes) {
    if (fs::exists(fs::symlink_status(target)) && !is_replaceable(name)) {
      if (!checksums_.contains(name) || checksums_[name] != sum) changes.kept.push_back(name);
      return;
    }
    make_folders(target.parent_path());
    write_file(target, file.bytes);
    ++changes.written;
  }
  if (file.executable) {
    fs::permissions(target, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
  checksums_[name] = sum;
}

void ReleaseFolder::remove_file(const fs::path& name, FolderChanges& changes) {
  if (is_replaceable(name)) {
    fs::remove(path_ / name);
    ++changes.removed;
    for (fs::path folder = name.parent_path(); !folder.empty() && fs::is_empty(path_ / folder);
         folder = folder.parent_path())
      fs::remove(path_ / folder);
  }
  checksums_.erase(name);
}

FolderChanges ReleaseFolder::update(const FileTree& files, const std::set<std::string>& labs) {
  std::vector<fs::path> obsolete;
  for (const auto& entry : checksums_) {
    const auto is_kept_with = [&](const std::string& lab) {
      return belongs_to_lab(entry.first, lab) &&
             !files.contains(fs::path("labs") / lab / "lab.toml");
    };
    if (!files.contains(entry.first) && std::none_of(labs.begin(), labs.end(), is_kept_with))
      obsolete.push_back(entry.first);
  }
  for (const fs::path& name : obsolete) require_plain_parents(path_, name);
  for (const auto& [name, file] : files) require_plain_parents(path_, name);

  // The manifest is also written before the files, so that an interrupted release can be run again.
  labs_ = labs;
  make_folders(path_);
  write_manifest();

  FolderChanges changes;
  for (const fs::path& name : obsolete) remove_file(name, changes);
  for (const auto& [name, file] : files) update_file(name, file, changes);
  write_manifest();
  return changes;
}

}  // namespace warplab
