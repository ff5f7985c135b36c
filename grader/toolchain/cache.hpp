// A cache of finished builds, keyed by all their inputs. Several graders may share one cache.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace warplab {

// Everything that decides what a build yields.
class CacheKey {
 public:
  void add(std::string_view part);
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

class Cache {
 public:
  static constexpr uint64_t kUsualCapacity = uint64_t{256} << 20;

  explicit Cache(const fs::path& folder, uint64_t capacity_bytes = kUsualCapacity);

  // Returns the entry's folder, and marks it as just used.
  std::optional<fs::path> find(const CacheKey& key) const;

  // Copies `files` into a new entry, which appears in one step, and returns its folder.
  fs::path store(const CacheKey& key, const std::vector<fs::path>& files);

 private:
  fs::path place_for(const CacheKey& key) const;
  bool is_time_to_evict(uint64_t new_bytes);
  void evict_least_used() const;

  fs::path folder_;
  uint64_t capacity_bytes_;
  std::mutex mutex_;
  std::optional<uint64_t> bytes_since_eviction_;
};

}  // namespace warplab
