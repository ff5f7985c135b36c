// Replaces the files of the last run, all at once as nearly as a file system allows.
#pragma once

#include "classroom/ledger/store.hpp"

namespace warplab::classroom {

class OutputFolder {
 public:
  // `before` has the SHA-256 of each file that the last run published.
  OutputFolder(const Store& store, std::map<std::string, std::string> before)
      : store_(store), before_(std::move(before)) {}

  // Writes a draft. Nothing that people see changes until commit.
  void write(const std::string& name, const std::string& bytes);

  // Puts the drafts in place, and removes what is left over, since it would pass for current. A
  // file that somebody has edited is first moved to edited/. Returns the hashes for the next run.
  std::map<std::string, std::string> commit(Notices& notices);

  // The files and folders at the top of the output folder that this run writes.
  std::set<std::string> names() const;

 private:
  void save_edits(const std::string& name, Notices& notices) const;

  const Store& store_;
  std::map<std::string, std::string> before_;
  std::map<std::string, std::string> now_;
  std::vector<std::string> drafts_;  // each is stored under its index
};

}  // namespace warplab::classroom
