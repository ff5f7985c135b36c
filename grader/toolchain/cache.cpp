#include "toolchain/cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/fault.hpp"
#include "base/hash.hpp"

namespace warplab {
namespace {

// An entry used this recently may be running in another grader, so it stays.
constexpr std::chrono::minutes kInUse{30};

// Grading a class builds far more than the capacity within kInUse. Beyond this multiple of the
// capacity, only the entries used within kJustUsed stay.
constexpr uint64_t kHardLimitFactor = 4;
constexpr std::chrono::minutes kJustUsed{2};

constexpr std::chrono::minutes kBetweenTrims{10};

struct Entry {
  fs::path folder;
  fs::file_time_type last_use;
  uint64_t bytes = 0;
};

bool holds_key(const fs::path& entry, const CacheKey& key) {
  try {
    return read_file(entry / "key") == key.text();
  } catch (const Fault&) {
    return false;
  }
}

// Errors are ignored, since another grader may be evicting at the same time.
std::vector<Entry> list_entries(const fs::path& folder) {
  std::vector<Entry> entries;
  std::error_code error;
  for (const fs::directory_entry& item : fs::directory_iterator(folder, error)) {
    Entry& entry = entries.emplace_back(Entry{item.path(), item.last_write_time(error)});
    for (const fs::directory_entry& file : fs::directory_iterator(item.path(), error)) {
      const uint64_t bytes = file.file_size(error);
      if (!error) entry.bytes += bytes;
    }
  }
  return entries;
}

}  // namespace

void CacheKey::add(std::string_view part) { text_ += fmt::format("{}:{}\n", part.size(), part); }

Cache::Cache(const fs::path& folder, uint64_t capacity_bytes)
    : folder_(fs::absolute(folder) / "builds"), capacity_bytes_(capacity_bytes) {}

// The folder that holds this key, or else a free one. Keys are compared in full, since a student
// could craft a file whose fingerprint collides with another's.
fs::path Cache::place_for(const CacheKey& key) const {
  fs::path place = folder_ / fingerprint(key.text());
  std::error_code error;
  while (fs::exists(place, error) && !holds_key(place, key)) place += "+";
  return place;
}

std::optional<fs::path> Cache::find(const CacheKey& key) const {
  fs::path place = place_for(key);
  if (!holds_key(place, key)) return std::nullopt;
  std::error_code error;
  fs::last_write_time(place, fs::file_time_type::clock::now(), error);
  return place;
}

fs::path Cache::store(const CacheKey& key, const std::vector<fs::path>& files) {
  make_folders(folder_);
  std::error_code error;
  uint64_t bytes = key.text().size();
  for (const fs::path& file : files) bytes += fs::file_size(file, error);
  if (is_time_to_evict(bytes)) evict_least_used();

  const ScratchFolder drafts(folder_);
  const fs::path draft = drafts.path() / "entry";
  make_folders(draft);
  write_file(draft / "key", key.text());
  for (const fs::path& file : files) {
    // fs::copy_file would report a full disk as an input/output error.
    write_file(draft / file.filename(), read_file(file));
    fs::permissions(draft / file.filename(), fs::status(file).permissions());
  }

  // If another grader got there first, the rename fails and its entry serves as well.
  fs::rename(draft, place_for(key), error);
  if (std::optional<fs::path> entry = find(key)) return *entry;
  throw system_fault("cannot add to the cache in " + folder_.string(), error.value());
}

// Eviction reads the size of every entry, so it must be rare. It runs at the first store, unless
// another grader has just run it, and again each time that an eighth of the capacity is added.
bool Cache::is_time_to_evict(uint64_t new_bytes) {
  const std::lock_guard lock(mutex_);
  const fs::path stamp = folder_.parent_path() / "trimmed";
  std::error_code error;
  const bool due = bytes_since_eviction_ ? *bytes_since_eviction_ > capacity_bytes_ / 8
                                         : fs::last_write_time(stamp, error) <
                                               fs::file_time_type::clock::now() - kBetweenTrims;
  if (due) std::ofstream(stamp) << '\n';
  bytes_since_eviction_ = new_bytes + (due ? 0 : bytes_since_eviction_.value_or(0));
  return due;
}

void Cache::evict_least_used() const {
  std::vector<Entry> entries = list_entries(folder_);
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.last_use > b.last_use; });
  const fs::file_time_type now = fs::file_time_type::clock::now();
  const ScratchFolder trash(folder_);  // moving an entry here removes it in one step
  uint64_t kept = 0;
  for (const Entry& entry : entries) {
    kept += entry.bytes;
    const bool abandoned_draft = entry.bytes == 0;
    const bool over_hard_limit = kept > kHardLimitFactor * capacity_bytes_ && !abandoned_draft;
    if (entry.last_use < now - (over_hard_limit ? kJustUsed : kInUse) &&
        (kept > capacity_bytes_ || abandoned_draft)) {
      std::error_code error;
      fs::rename(entry.folder, trash.path() / entry.folder.filename(), error);
    }
  }
}

}  // namespace warplab
