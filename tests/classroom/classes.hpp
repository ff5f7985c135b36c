// Makes the folders and zips that a class hands in.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "../product/grading.hpp"
#include "classroom/intake/csv.hpp"

namespace warplab::classroom {

using Strings = std::vector<std::string>;

struct Entry {
  std::string name;
  std::string bytes;  // or where a link leads
  time_t time = 1'700'000'000;
  bool is_link = false;
};

inline std::string zip_of(const std::vector<Entry>& entries) {
  std::string bytes;
  archive* zip = archive_write_new();
  archive_write_set_format_zip(zip);
  archive_write_set_bytes_in_last_block(zip, 1);
  const auto append = [](archive*, void* to, const void* data, size_t size) -> la_ssize_t {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(zip, &bytes, nullptr, append, nullptr);
  for (const Entry& entry : entries) {
    archive_entry* header = archive_entry_new();
    archive_entry_set_pathname(header, entry.name.c_str());
    archive_entry_set_mode(header, (entry.is_link ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_mtime(header, entry.time, 0);
    if (entry.is_link) archive_entry_set_symlink(header, entry.bytes.c_str());
    archive_entry_set_size(header, entry.is_link ? 0 : std::ssize(entry.bytes));
    archive_write_header(zip, header);
    if (!entry.is_link) archive_write_data(zip, entry.bytes.data(), entry.bytes.size());
    archive_entry_free(header);
  }
  archive_write_free(zip);
  return bytes;
}

inline fs::path save(const fs::path& file, const std::string& bytes) {
  make_folders(file.parent_path());
  write_file(file, bytes);
  return file;
}

inline Strings column_of(const fs::path& table, const std::string& title) {
  const std::vector<Cells> rows = parse_csv(read_file(table), ',').rows;
  const size_t index = std::find(rows[0].begin(), rows[0].end(), title) - rows[0].begin();
  Strings cells;
  for (size_t i = 1; i < rows.size(); ++i) cells.push_back(rows[i].at(index));
  return cells;
}

constexpr const char* kKernel = "labs/02-tree-reduction/kernel.cu";

// The message of the Fault that `action` throws.
template <typename Action>
std::string fault_of(const Action& action) {
  try {
    action();
  } catch (const std::runtime_error& fault) {
    return fault.what();
  }
  return "no fault";
}

}  // namespace warplab::classroom
