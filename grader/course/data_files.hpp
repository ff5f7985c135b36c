// The files of a lab's data/ folder, as its cases.cpp reads them.
#pragma once

#include <map>
#include <mutex>

#include "base/files.hpp"

namespace warplab {

// Safe to use from several threads. What it returns lasts as long as it does. Throws Fault.
class DataFiles {
 public:
  // A file is taken from the first of the folders that has it.
  explicit DataFiles(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  const std::string& bytes_of(const std::string& name);
  const std::vector<double>& numbers_in(const std::string& name);

 private:
  fs::path find(const std::string& name) const;

  std::vector<fs::path> folders_;
  std::mutex mutex_;
  std::map<std::string, std::string> bytes_;
  std::map<std::string, std::vector<double>> numbers_;
};

}  // namespace warplab
