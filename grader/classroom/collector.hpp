// Sorts the files of a class into each student's submission, within limits.
#pragma once

#include <map>

#include "classroom/submissions.hpp"

namespace warplab::classroom {

constexpr size_t kMostEntriesOfAStudent = 10'000;

class Collector {
 public:
  explicit Collector(const IntakeRequest& request) : request_(request) {}

  Submission& submission_of(const Submitter& submitter);

  // The item's path is the one that the student gave it.
  void add_upload(Submission& submission, const InputFile& item);
  void add_near_miss(Submission& submission, const std::string& path, const std::string& problem);

  std::vector<Submission> finish();

 private:
  void add_file(Submission& submission, const InputFile& item, bool is_upload);
  void add_candidate(Submission& submission, std::vector<Candidate>& list, const InputFile& item,
                     int rank);
  void add_zip(Submission& submission, const InputFile& item);
  std::optional<std::string> read(const InputFile& item, size_t most_bytes);
  std::string lab_of(const std::string& path) const;
  bool is_wanted(const std::string& lab) const;

  const IntakeRequest& request_;
  std::map<std::string, Submission> submissions_;
  std::map<std::string, size_t> zips_;
  uint64_t unpacked_bytes_ = 0;
};

// Whether this is a file such as .DS_Store, which macOS or Windows adds to folders and zips.
bool is_os_metadata(const std::string& path);

bool resembles_kernel(const std::string& path);

}  // namespace warplab::classroom
