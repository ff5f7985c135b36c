// Sorts the files of a class into each student's delivery, within limits.
#pragma once

#include <map>

#include "classroom/intake/download.hpp"
#include "classroom/intake/zip_reader.hpp"

namespace warplab::classroom {

constexpr size_t kMostEntriesOfAStudent = 10'000;

class Collector {
 public:
  explicit Collector(const IntakeRequest& request) : request_(request) {}

  Delivery& delivery_of(const Sender& sender);

  // The item's path is the one that the student gave it.
  void add_upload(Delivery& delivery, const InputFile& item);
  // `is_upload` says that the student chose this very file, and not a folder or zip that holds it.
  void add_file(Delivery& delivery, const InputFile& item, bool is_upload);

  std::vector<Delivery> finish();

 private:
  void add_near_miss(Delivery& delivery, const std::string& path, const std::string& problem);
  void add_candidate(Delivery& delivery, std::vector<Candidate>& list, const InputFile& item,
                     int rank, size_t most_bytes);
  void add_zip(Delivery& delivery, const InputFile& item);
  std::optional<std::string> read(const InputFile& item, size_t most_bytes);
  std::string lab_of(const std::string& path) const;
  bool is_wanted(const std::string& lab) const;

  const IntakeRequest& request_;
  std::map<std::string, Delivery> deliveries_;
  std::map<std::string, size_t> zips_;
  uint64_t unpacked_bytes_ = 0;
};

// Whether this is a file such as .DS_Store, which macOS or Windows adds to folders and zips.
bool is_os_metadata(const std::string& path);

}  // namespace warplab::classroom
